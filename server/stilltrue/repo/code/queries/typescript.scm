; What TypeScript adds to javascript.scm.

;; imports
(import_require_clause (identifier) @name source: (string (string_fragment) @module)) @import

;; definitions
(abstract_class_declaration name: (_) @name) @class
[(interface_declaration name: (_) @name) (type_alias_declaration name: (_) @name) (enum_declaration name: (_) @name)] @type
(function_signature name: (_) @name) @function
[(method_signature name: (_) @name) (abstract_method_signature name: (_) @name)] @method
[(property_signature name: (property_identifier) @name) (public_field_definition name: (_) @name)] @field
(enum_assignment name: (_) @name value: (_) @value) @field
(enum_body name: (property_identifier) @name @field)
[(required_parameter pattern: (identifier) @name value: (_)? @value) (optional_parameter pattern: (identifier) @name)] @parameter

;; text
(template_literal_type) @string

;; constructs
((predefined_type) @any (#eq? @any "any"))
(enum_declaration "enum" @enum)
(non_null_expression "!" @non-null)
(as_expression "as" @type-assertion [(type_identifier) (predefined_type) (generic_type) (array_type) (object_type)])
(internal_module "namespace" @namespace)

;; style
(type_alias_declaration) @statement
