;; imports
(import_declaration (scoped_identifier) @module) @import
(import_declaration (scoped_identifier name: (_) @name) @module .) @import

;; definitions
(method_declaration name: (_) @name) @method
[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @class
[(interface_declaration name: (_) @name) (enum_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @type
(field_declaration (modifiers "static") declarator: (variable_declarator name: (_) @name value: (_)? @value)) @constant
(constant_declaration declarator: (variable_declarator name: (_) @name value: (_) @value)) @constant
(field_declaration declarator: (variable_declarator name: (_) @name value: (_)? @value)) @field
(enum_constant name: (_) @name) @field
(variable_declarator name: (_) @name value: (_)? @value) @variable
(enhanced_for_statement name: (_) @name) @variable
(formal_parameter name: (_) @name) @parameter

;; text
[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string

;; constructs
(import_declaration (asterisk) @wildcard-import)
((type_identifier) @var (#eq? @var "var"))
(lambda_expression "->" @lambda)
(ternary_expression (ternary_expression) @nested-ternary)

;; versions
(lambda_expression "->" @lambda)
(module_declaration "module" @module-declaration)
((type_identifier) @var (#eq? @var "var"))
(switch_rule "->" @switch-rule)
((string_literal) @text-block (#match? @text-block "^\"\"\""))
(record_declaration "record" @record)
(instanceof_expression "instanceof" @instanceof-pattern name: (_))
["sealed" "non-sealed"] @sealed
(switch_label (pattern) @switch-pattern)
(record_pattern) @record-pattern
