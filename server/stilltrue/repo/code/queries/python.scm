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

;; constructs
(function_definition "async" @async)
[(with_statement "async" @async) (for_statement "async" @async) (await "await" @async)]
((type (identifier) @any) (#eq? @any "Any"))
((type (attribute) @any) (#eq? @any "typing.Any"))
(class_definition "class" @class)
(wildcard_import) @wildcard-import
(relative_import) @relative-import
(except_clause "except" @bare-except . ":")
(global_statement) @global
(lambda "lambda" @lambda)
(assert_statement "assert" @assert)
(conditional_expression (conditional_expression) @nested-ternary)
(default_parameter value: [(list) (dictionary) (set)] @mutable-default)
(typed_default_parameter value: [(list) (dictionary) (set)] @mutable-default)

;; versions
(try_statement (except_clause) @_handler (#match? @_handler "^except\\s*:|Import|ModuleNotFound|Attribute|Name|Exception\\b")) @guard
([(if_statement condition: (_) @_test) (conditional_expression (_) (_) @_test (_))] @guard
  (#match? @_test "version|VERSION|TYPE_CHECKING|hasattr|find_spec|PY_?3"))
((with_statement (with_clause) @_test) @guard (#match? @_test "suppress"))
(function_definition body: (block (expression_statement (assignment type: (_) @unevaluated))))
(named_expression ":=" @walrus)
(positional_separator) @positional-only
(interpolation "=" @f-string-equals)
((generic_type (identifier) @builtin-generic) (#any-of? @builtin-generic "list" "dict" "set" "frozenset" "tuple" "type"))
((type (subscript value: (identifier) @builtin-generic)) (#any-of? @builtin-generic "list" "dict" "set" "frozenset" "tuple" "type"))
(with_clause "(" @bracketed-with (with_item (as_pattern)) (with_item))
(match_statement "match" @match)
[(type (binary_operator operator: "|")) (union_type)] @union-type
((call function: (identifier) @_call arguments: (argument_list (keyword_argument name: (_) @zip-strict)))
  (#eq? @_call "zip") (#eq? @zip-strict "strict"))
((call function: (_) @_call arguments: (argument_list (keyword_argument name: (_) @dataclass-option)))
  (#any-of? @_call "dataclass" "dataclasses.dataclass") (#any-of? @dataclass-option "slots" "kw_only" "match_args"))
(except_clause "*" @except-star)
[(subscript (list_splat) @starred-type) (splat_type "*") @starred-type]
; The grammar knows no defaults, so repairs.py makes bounds of them.
(type_parameter (type (constrained_type ":" @type-default)))
(type_alias_statement "type" @type-statement left: (type [(identifier) (generic_type)]))
[(function_definition type_parameters: (_) @type-parameters) (class_definition type_parameters: (_) @type-parameters)]
((string (string_start) @_outer (interpolation (_ (string (string_start) @reused-quote)))) (#match? @_outer "^\\w+\"$") (#eq? @reused-quote "\""))
((string (string_start) @_outer (interpolation (_ (string (string_start) @reused-quote)))) (#match? @_outer "^\\w+'$") (#eq? @reused-quote "'"))
((string_start) @template-string (#match? @template-string "^[rR]?[tT]"))
(except_clause value: (_) "," @unbracketed-except)

;; style
(string) @quoted
(interpolation) @nested
