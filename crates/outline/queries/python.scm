(import_statement name: (dotted_name) @import)
(import_statement name: (aliased_import name: (_) @import))
; In `from . import a`, the names are the modules.
(import_from_statement
  module_name: (relative_import . (import_prefix) .) @part
  name: [(dotted_name) @part @import (aliased_import name: (_) @part @import)])
(import_from_statement module_name: (relative_import . (import_prefix) .) name: (_)) @wrapper @members
(import_from_statement module_name: (_) @part) @import

(class_definition name: (_) @name body: (_) @members) @type
(decorator) @prefix

((function_definition name: (_) @_name) @constructor
  (#any-of? @_name "__init__" "__post_init__"))
(function_definition "def" @omit body: (_) @omit) @method

(assignment left: (identifier) @part "=" @part @keep right: (assignment left: (_) @part)) @field
(assignment left: (identifier) "=" @keep right: (call) @call) @field
(assignment left: [(identifier) (pattern_list) (tuple_pattern)]) @field
((assignment left: (attribute object: (identifier) @_self attribute: (_) @part)
  ":" @part type: (_) @part) @field
  (#eq? @_self "self") (#set! in-constructor))
((assignment left: (attribute object: (identifier) @_self attribute: (_) @part)) @field
  (#eq? @_self "self") (#set! in-constructor))
((pattern_list (attribute object: (identifier) @_self attribute: (_) @part) @field)
  (#eq? @_self "self") (#set! in-constructor))
(type_alias_statement) @field

(assignment "=" @omit right: (_) @omit)
(default_parameter value: (_) @value)
(typed_default_parameter value: (_) @value)
((parameters . (identifier) @omit) (#eq? @omit "self"))
(call arguments: (_) @omit)
; The names that these bind are a script's locals.
[(for_statement) (while_statement) (with_statement) (match_statement)] @omit
((if_statement condition: (comparison_operator . (identifier) @_name)) @omit
  (#eq? @_name "__name__"))
[(string) (concatenated_string) (integer) (float) (true) (false)] @value
