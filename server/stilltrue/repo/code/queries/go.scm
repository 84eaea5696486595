;; imports
(import_spec path: (_ (_) @module)) @import
(import_spec name: (package_identifier) @alias path: (_ (_) @module @name)) @import

;; definitions
(function_declaration name: (_) @name) @function
[(method_declaration name: (_) @name) (method_elem name: (_) @name)] @method
[(type_spec name: (_) @name) (type_alias name: (_) @name)] @type
(const_spec name: (identifier) @name value: (_)? @value) @constant
(source_file (var_declaration (var_spec name: (_) @name value: (_)? @value) @constant))
(source_file (var_declaration (var_spec_list (var_spec name: (_) @name value: (_)? @value) @constant)))
(var_spec name: (_) @name value: (_)? @value) @variable
(short_var_declaration left: (expression_list (identifier) @name) right: (_) @value) @variable
(range_clause left: (expression_list (identifier) @name)) @variable
(field_declaration name: (_) @name) @field
(parameter_declaration name: (_) @name) @parameter

;; text
(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string

;; constructs
((type_identifier) @any (#eq? @any "any"))
((interface_type) @any (#match? @any "^interface\\s*\\{\\s*\\}$"))
(go_statement "go" @goroutine)
(import_spec name: (dot) @wildcard-import)
((call_expression function: (identifier) @panic) (#eq? @panic "panic"))
((import_spec path: (_) @unsafe) (#eq? @unsafe "\"unsafe\""))

;; versions
(type_parameter_list) @generics
(range_clause right: (int_literal) @range-over-int)
((range_clause right: (call_expression function: (identifier) @_call) @range-over-int) (#eq? @_call "len"))
