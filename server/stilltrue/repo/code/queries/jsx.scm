;; text
(jsx_text) @string
