;; imports
(use_declaration argument: (identifier) @module) @import
(use_declaration argument: (scoped_identifier path: (_) @module name: (_) @name)) @import
(use_declaration argument: (use_wildcard (_) @module)) @import
(use_declaration argument: (use_as_clause path: (identifier) @module @name alias: (_) @alias)) @import
(use_declaration argument: (use_as_clause path: (scoped_identifier path: (_) @module name: (_) @name) alias: (_) @alias)) @import
(use_declaration argument: (scoped_use_list path: (_) @module)) @import
(use_declaration argument: (scoped_use_list path: (_) @module list: (use_list
  [(identifier) @name (scoped_identifier name: (_) @name) (use_as_clause path: (_) @name alias: (_) @alias)]))) @import
(extern_crate_declaration name: (_) @module) @import
; A crate needs no `use`: `tokio::spawn(…)`.
([(call_expression function: [(scoped_identifier path: (identifier) @module) (scoped_identifier path: (scoped_identifier path: (identifier) @module))] @import)
  (attribute (scoped_identifier path: (identifier) @module) @import)
  (macro_invocation macro: (scoped_identifier path: (identifier) @module) @import)
  (scoped_type_identifier path: (identifier) @module) @import]
  (#match? @module "^[a-z]"))

;; definitions
(impl_item body: (declaration_list (function_item name: (_) @name) @method))
(function_signature_item name: (_) @name) @method
[(function_item name: (_) @name) (macro_definition name: (_) @name)] @function
[(struct_item name: (_) @name) (enum_item name: (_) @name) (trait_item name: (_) @name) (type_item name: (_) @name)] @type
[(const_item name: (_) @name value: (_)? @value) (static_item name: (_) @name value: (_)? @value)] @constant
[(field_declaration name: (_) @name) (enum_variant name: (_) @name value: (_)? @value)] @field
(field_initializer field: (_) @name value: (_) @value) @field
(let_declaration pattern: (identifier) @name value: (_)? @value) @variable
[(tuple_pattern (identifier) @name) (for_expression pattern: (identifier) @name)] @variable
[(parameter pattern: (identifier) @name) (closure_parameters (identifier) @name)] @parameter

;; text
[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string

;; constructs
[(function_modifiers "async" @async) (async_block "async" @async) (await_expression "await" @async)]
"unsafe" @unsafe
(use_wildcard) @wildcard-import
((macro_invocation macro: (identifier) @panic) (#eq? @panic "panic"))
((attribute_item) @_attribute . (attribute_item)* . [(mod_item) (function_item) (use_declaration) (impl_item)] @test-code
  (#match? @_attribute "^#\\[(cfg\\((all\\()?test\\b|(\\w+::)?(test|bench)\\b)"))
