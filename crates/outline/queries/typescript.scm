; TypeScript, TSX and JavaScript.

(import_statement source: (_) @import.quoted)
(import_require_clause source: (_) @import.quoted)
(export_statement source: (_) @import.quoted)
((call_expression function: (_) @_callee arguments: (arguments . (string) @import.quoted))
  (#any-of? @_callee "require" "import"))
((variable_declarator
  value: [(call_expression function: (identifier) @_callee)
          (member_expression object: (call_expression function: (identifier) @_callee))]) @wrapper
  (#eq? @_callee "require"))

(export_statement ["export" "default" (decorator)] @prefix)
(class_body (decorator) @prefix.next)

(class_declaration name: (_) @name body: (_) @members) @type
(abstract_class_declaration name: (_) @name body: (_) @members) @type
(variable_declarator name: (_) @name value: (class body: (_) @members)) @type
(class name: (_) @name body: (_) @members) @type
(class body: (_) @members) @type
(interface_declaration name: (_) @name body: (_) @members) @type
(enum_declaration name: (_) @name body: (_) @members) @type
(type_alias_declaration name: (_) @name "=" @omit value: (object_type) @members) @type
(internal_module name: (_) @name body: (_) @members) @type
(module name: (string) body: (_) @members) @package
(module name: (string) @import.quoted)
(module name: (_) @name body: (_) @members) @type
(ambient_declaration "global" @name (statement_block) @members) @type

; A script or a UMD module keeps everything in a function that is called at once.
(program (expression_statement
  [(call_expression function: (parenthesized_expression (_ body: (statement_block) @members)))
   (parenthesized_expression (call_expression function: (_ body: (statement_block) @members)))
   (unary_expression (call_expression function: (_ body: (statement_block) @members)))]) @wrapper)

; Functions, however they get their name.
((method_definition name: (_) @_name) @constructor (#eq? @_name "constructor"))
[(function_declaration) (generator_function_declaration) (function_signature) (method_definition)
 (method_signature) (abstract_method_signature) (call_signature) (construct_signature)] @method
(export_statement value: [(arrow_function) (function_expression) (generator_function)] @method)
(variable_declarator
  "=" @omit value: [(arrow_function) (function_expression) (generator_function)]) @method
(public_field_definition value: [(arrow_function) (function_expression)] @keep) @method
(pair ":" @omit value: [(arrow_function) (function_expression) (generator_function)]) @method

; What a call makes may also turn out to be a function, or a group of members.
(variable_declarator
  name: (identifier) @part type: (_)? @part "=" @part
  value: [(call_expression) (new_expression)] @part @call) @field
(public_field_definition "=" @keep value: [(call_expression) (new_expression)] @call) @field
(pair value: [(call_expression) (new_expression)] @call) @field
(export_statement "export" @part "default" @part value: [(call_expression) (new_expression)] @part @call) @field
((assignment_expression left: (member_expression) @_target right: [(call_expression) (new_expression)] @call) @field
  (#match? @_target "^(module\\.)?exports\\b"))

; Any other function has a `this` of its own, even in a constructor.
(function_expression) @wrapper

; CommonJS exports and prototypes.
((assignment_expression
  left: (member_expression object: (member_expression object: (_) @owner property: (_) @_via) property: (_) @part)
  right: [(arrow_function) (function_expression) (generator_function)] @part) @method
  (#eq? @_via "prototype"))
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression)])
  "=" @omit
  right: [(arrow_function) (function_expression) (generator_function)]) @method
((assignment_expression left: (_) @part @name right: (object) @members) @group
  (#match? @name "^(module\\.exports|exports|[A-Za-z0-9_$]+\\.prototype)$"))
((assignment_expression left: (_) @_target right: (class body: (_) @members)) @type
  (#match? @_target "^(module\\.)?exports\\b"))
((assignment_expression left: (_) @_target right: (identifier)) @field
  (#eq? @_target "module.exports") (#set! anywhere))
((assignment_expression left: (member_expression) @part) @field
  (#match? @part "^(module\\.)?exports\\b"))
((assignment_expression left: (member_expression object: (this) property: (_) @part)) @field
  (#set! in-constructor))

; An object is opened when it is the module's export or holds functions; otherwise it is data.
(export_statement "export" @part "default" @part value: (object) @members) @group
(variable_declarator
  name: (identifier) @part
  type: (_)? @part
  value: (object [(method_definition) (pair value: [(arrow_function) (function_expression)])]) @members) @group
(export_statement [(export_clause) (namespace_export) "*" "="]) @field
(export_statement value: (identifier)) @field
(export_statement (export_clause) "from" @omit source: (_) @omit)

(variable_declarator name: (_) @part type: (_)? @part) @field
(pair key: (_) @part) @field
(enum_assignment name: (_) @part) @field
(enum_body name: (_) @field)
[(public_field_definition) (property_signature) (index_signature) (shorthand_property_identifier)
 (type_alias_declaration)] @field

[(statement_block) (arguments) (for_statement) (for_in_statement) (switch_body) (class_body)] @omit
"function" @omit
(extends_clause value: (call_expression arguments: (_) @keep))
(call_expression function: (import) arguments: (_) @keep)
(function_expression name: (_) @omit)
(arrow_function "=>" @omit body: (_) @omit)
(arrow_function parameter: (_) @parenthesised)
(arrow_function "async" @lead)
(function_expression "async" @lead)
(public_field_definition "=" @omit value: (_) @omit)
(required_parameter value: (_) @value)
(optional_parameter value: (_) @value)
(assignment_pattern right: (_) @value)
(object_assignment_pattern right: (_) @value)
[(string) (template_string) (template_literal_type) (number) (regex) (true) (false)
 (object) (array)] @value
