;; text
(jsx_text) @string

;; constructs
((jsx_attribute (property_identifier) @inline-style) (#eq? @inline-style "style"))

;; style
(jsx_attribute (string) @nested)
