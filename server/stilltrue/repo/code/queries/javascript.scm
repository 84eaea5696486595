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

;; constructs
["async" "await"] @async
(export_statement "default" @default-export)
(export_specifier alias: _ @default-export (#eq? @default-export "default"))
; An error has to be a class.
((class_declaration "class" @class) @_whole (#not-match? @_whole "^class \\w+ extends \\w*Error\\b"))
((class_declaration "class" @class-component (class_heritage) @_base) (#match? @_base "extends (React\\.)?(Pure)?Component\\b"))
(program (variable_declaration "var" @var))
[(statement_block (variable_declaration "var" @var)) (export_statement (variable_declaration "var" @var))]
(for_statement (variable_declaration "var" @var))
(namespace_import) @wildcard-import
(export_statement "*" @wildcard-export)
((import_statement source: (string (string_fragment) @relative-import)) (#match? @relative-import "^\\."))
((call_expression function: (identifier) @commonjs) (#eq? @commonjs "require"))
((assignment_expression left: (_) @commonjs) (#match? @commonjs "^module\\.exports\\b"))
((binary_expression operator: ["==" "!="] @loose-equality right: (_) @_other) (#not-eq? @_other "null"))
(ternary_expression (ternary_expression) @nested-ternary)

;; versions
(try_statement handler: (_)) @guard
([(if_statement condition: (_) @_test) (ternary_expression condition: (_) @_test)] @guard (#match? @_test "typeof|version| in |globalThis"))
((if_statement consequence: (_) @_branch alternative: (_)) @guard (#match? @_branch "(require|import)\\(.node:"))
(optional_chain) @optional-chain
"??" @nullish
["??=" "||=" "&&="] @logical-assignment
(class_static_block "static" @static-block)
(import_attribute "with" @import-attribute)

;; style
(string) @quoted
[(expression_statement) (lexical_declaration) (variable_declaration) (return_statement) (throw_statement)
 (break_statement) (continue_statement) (import_statement)] @statement
(export_statement !declaration value: [(identifier) (call_expression) (object) (array)]) @statement
(export_statement (export_clause)) @statement
(for_statement [(lexical_declaration) (variable_declaration)] @nested)
