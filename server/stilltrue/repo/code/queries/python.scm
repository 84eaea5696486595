;; imports
(import_statement name: (dotted_name) @module) @import
(import_statement name: (aliased_import name: (dotted_name) @module @name alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @name) @import
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias)) @import
((call function: (_) @_call arguments: (argument_list . (string (string_start) . (string_content) @module . (string_end)))) @import
  (#any-of? @_call "__import__" "import_module" "importlib.import_module"))

;; definitions
(class_definition body: (block (function_definition name: (_) @name) @method))
(class_definition body: (block (decorated_definition (function_definition name: (_) @name) @method)))
(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @class
(type_alias_statement left: (type (identifier) @name)) @type
(module (expression_statement (assignment left: (identifier) @name right: (lambda)) @function))
(module (expression_statement (assignment left: (identifier) @name right: (_)? @value) @constant))
(class_definition body: (block (expression_statement (assignment left: (identifier) @name right: (_)? @value) @field)))
(assignment left: (attribute attribute: (_) @name) right: (_) @value) @field
(assignment left: (identifier) @name right: (_)? @value) @variable
[(pattern_list (identifier) @name) (tuple_pattern (identifier) @name) (as_pattern_target (identifier) @name)] @variable
[(for_statement left: (identifier) @name) (for_in_clause left: (identifier) @name) (named_expression name: (_) @name)] @variable
[(default_parameter name: (_) @name value: (_) @value) (typed_default_parameter name: (_) @name value: (_) @value)] @parameter
[(parameters (identifier) @name) (lambda_parameters (identifier) @name) (typed_parameter (identifier) @name)] @parameter

;; text
(comment) @comment
(expression_statement . (string) @comment .)
(string) @string
(interpolation) @code
