;; imports
((call !receiver method: (_) @_call arguments: (argument_list . (string . (string_content) @module .))) @import
  (#eq? @_call "require"))

;; definitions
(program (method name: (_) @name) @function)
[(method name: (_) @name) (singleton_method name: (_) @name)] @method
(class name: [(constant) @name (scope_resolution name: (_) @name)]) @class
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @type
(assignment left: (constant) @name right: (_) @value) @constant
(assignment left: (identifier) @name right: (_) @value) @variable
[(optional_parameter name: (_) @name value: (_) @value) (keyword_parameter name: (_) @name value: (_)? @value)] @parameter
[(method_parameters (identifier) @name) (block_parameters (identifier) @name)] @parameter

;; text
[(comment) (uninterpreted)] @comment
[(string) (heredoc_body) (regex) (string_array) (subshell)] @string
(interpolation) @code

;; constructs
(assignment left: (global_variable) @global)
(rescue "rescue" @bare-except !exceptions)

;; style
(string) @quoted
(interpolation) @nested
