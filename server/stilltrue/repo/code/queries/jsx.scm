;; text
(jsx_text) @string

;; constructs
; No class could stand in for a value that is worked out at run time.
((jsx_attribute (property_identifier) @inline-style (jsx_expression (object (pair value: [(string) (number)]))))
  (#eq? @inline-style "style"))

;; style
(jsx_attribute (string) @nested)
