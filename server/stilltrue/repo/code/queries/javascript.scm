; Shared by JavaScript and TypeScript.

;; imports
(import_statement source: (string (string_fragment) @module)) @import
(import_statement
  (import_clause [(identifier) @name (namespace_import (identifier) @name)])
  source: (string (string_fragment) @module)) @import
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @name alias: (_)? @alias)))
  source: (string (string_fragment) @module)) @import
(export_statement source: (string (string_fragment) @module)) @import
(export_statement (export_clause (export_specifier name: (_) @name)) source: (string (string_fragment) @module)) @import
((call_expression function: [(import) (identifier)] @_call arguments: (arguments . (string (string_fragment) @module))) @import
  (#any-of? @_call "require" "import"))
((variable_declarator
  name: [(identifier) @name
         (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name value: (identifier) @alias)])]
  value: (call_expression function: (identifier) @_call arguments: (arguments . (string (string_fragment) @module)))) @import
  (#eq? @_call "require"))

;; definitions
[(function_declaration name: (_) @name) (generator_function_declaration name: (_) @name) (function_expression name: (_) @name)] @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
(assignment_expression left: (member_expression property: (_) @name) right: [(arrow_function) (function_expression)]) @function
(class_declaration name: (_) @name) @class
(method_definition name: (property_identifier) @name) @method
(program (_ (variable_declarator name: (identifier) @name value: (_)? @value) @constant))
(export_statement (_ (variable_declarator name: (identifier) @name value: (_)? @value) @constant))
(variable_declarator name: (identifier) @name value: (_)? @value) @variable
(class_body (_ (property_identifier) @name value: (_) @value) @field)
(pair key: (property_identifier) @name value: (_) @value) @field
(assignment_expression left: (member_expression property: (_) @name) right: (_) @value) @field
[(assignment_pattern left: (identifier) @name right: (_) @value) (object_assignment_pattern left: (_) @name right: (_) @value)] @parameter
(shorthand_property_identifier_pattern) @name @variable
[(array_pattern (identifier) @name) (pair_pattern value: (identifier) @name) (for_in_statement left: (identifier) @name)] @variable
[(formal_parameters (_) @name (#match? @name "^[\\w$]+$")) (arrow_function parameter: (_) @name)] @parameter

;; text
(comment) @comment
[(string) (template_string) (regex)] @string
(template_substitution (_) @code)
