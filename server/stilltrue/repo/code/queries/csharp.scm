;; imports
(using_directive [(identifier) (qualified_name)] @module .) @import

;; definitions
(method_declaration name: (_) @name) @method
(local_function_statement name: (_) @name) @function
[(class_declaration name: (_) @name) (record_declaration name: (_) @name) (struct_declaration name: (_) @name)] @class
[(interface_declaration name: (_) @name) (enum_declaration name: (_) @name) (delegate_declaration name: (_) @name)] @type
((field_declaration (modifier) @_modifier (variable_declaration (variable_declarator name: (_) @name (_)? @value))) @constant
  (#any-of? @_modifier "const" "static"))
(field_declaration (variable_declaration (variable_declarator name: (_) @name (_)? @value))) @field
[(property_declaration name: (_) @name value: (_)? @value) (enum_member_declaration name: (_) @name value: (_)? @value)] @field
(variable_declarator name: (_) @name (_)? @value) @variable
(parameter name: (_) @name (_)? @value) @parameter

;; text
(comment) @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression) (character_literal)] @string
(interpolation) @code

;; constructs
((modifier) @async (#eq? @async "async"))
(await_expression "await" @async)
((modifier) @unsafe (#eq? @unsafe "unsafe"))
(unsafe_statement "unsafe" @unsafe)
(implicit_type) @var
(postfix_unary_expression "!" @non-null)
(conditional_expression (conditional_expression) @nested-ternary)
