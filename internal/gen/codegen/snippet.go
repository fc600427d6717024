package codegen

import (
	"errors"
	"fmt"
	"go/format"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Declaration is a resource to write the code for.
type Declaration struct {
	Token, Name string
	Inputs      value.Object
	// Taken lists the keys of the stack's settings, which a secret must not reuse.
	Taken []string
}

// Snippet is code for a user's program. Both parts are gofmt-clean.
type Snippet struct {
	Imports string // an import declaration
	Call    string // a statement, for a function that has ctx and returns an error
	// Secrets are the settings that Call reads in place of secret inputs, by key.
	Secrets value.Object
	// Missing are the required arguments that the inputs lack, which the user must add.
	Missing []value.Path
}

// Declare returns the code that gives a resource its inputs, in the names that
// Generate uses for the same request. It fails for an input that no code could give.
func Declare(req Request, d Declaration) (Snippet, error) {
	t, err := newTree(req)
	if err != nil {
		return Snippet{}, err
	}
	s := newSnippet(t)
	call, err := s.call(d)
	if err != nil {
		return Snippet{}, err
	}
	code := assigned("_", call+")")
	if _, r, _ := t.resource(d.Token); !r.Lifecycle.IsResource() { // it is of no use without its result
		code = assigned("result", call+")") + "_ = result\n"
	}
	statement, err := format.Source([]byte(code))
	imports, importsErr := format.Source([]byte(strings.TrimSuffix(s.importBlock(), "\n")))
	if err := errors.Join(err, importsErr); err != nil {
		return Snippet{}, err
	}
	return Snippet{Imports: string(imports), Call: string(statement), Secrets: s.secrets, Missing: s.missing}, nil
}

func newSnippet(t tree) *snippet {
	return &snippet{file: &file{tree: t, imports: map[string]string{}, usesRuntime: true}, secrets: value.Object{}}
}

// resource returns a generated type, and the folder of its package.
func (t tree) resource(text string) (string, *schema.Resource, error) {
	token, _ := schema.ParseToken(text)
	dir := t.naming(token.Package).Dir(token.Module)
	if t.model[dir] == nil || t.model[dir].resources[token.Name] == nil {
		return "", nil, fmt.Errorf("%s is not among the generated types", text)
	}
	return dir, t.model[dir].resources[token.Name], nil
}

// call returns the call that declares a resource, left open for options.
func (s *snippet) call(d Declaration) (string, error) {
	dir, r, err := s.resource(d.Token)
	if err != nil {
		return "", err
	}
	if r.Lifecycle == schema.ReadOnly {
		return "", &diag.Error{
			Cause: fmt.Errorf("a %s can only be looked up", r.Name),
			Next:  fmt.Sprintf("run `purlin add %s`, and use Get%[2]s or Lookup%[2]s", d.Token, r.Name),
		}
	}
	s.Declaration, s.missing, s.refused, s.problems = d, nil, nil, nil
	enumKey := func(arg schema.Field) string { return s.model[dir].enumKey(r, arg) }
	args := s.fields(holder{dir: dir, object: r.Object, resource: r, fields: r.Args, enumKey: enumKey}, nil, d.Inputs.Value())
	name := strconv.Quote(d.Name) + ", "
	if r.Lifecycle == schema.DataSource {
		name = ""
	}
	return fmt.Sprintf("%s(ctx, %s&%s%s", s.qualified(dir, key(kindNew, r.Name)), name,
		s.qualified(dir, key(kindResourceArgs, r.Name)), args), errors.Join(s.problems...)
}

// snippet is a Snippet in the making.
type snippet struct {
	*file
	Declaration
	secrets value.Object
	missing []value.Path
	// refused are those of the missing arguments without which the program would stop.
	refused  []value.Path
	problems []error
	// computed returns the code of an input that is no literal, if it is one. It may be nil.
	computed func(schema.Type, value.Path) (string, bool)
}

// holder is an Args struct.
type holder struct {
	dir, object string
	resource    *schema.Resource // nil in a nested one
	fields      schema.Fields
	enumKey     func(schema.Field) string
}

// place is where a value goes: its path, and the package and key of its enum, if any.
type place struct {
	path         value.Path
	dir, enumKey string
}

func (p place) at(step value.Step) place {
	p.path = p.path.Append(step)
	return p
}

func (s *snippet) refuse(path value.Path, cause string) string {
	s.problems = append(s.problems, &diag.Error{Field: path.String(), Cause: errors.New(cause),
		Next: "give `purlin add --from` a newer description of the API, or declare the resource by hand with the option purlin.Import"})
	return "nil"
}

// fields returns the braces of an Args literal.
func (s *snippet) fields(h holder, path value.Path, v value.Value) string {
	var members []string
	for _, name := range v.Fields().Keys() {
		at, field := path.Append(value.Key(name)), h.fields.Find(name)
		switch {
		case v.Get(name).IsNull():
		case field == nil:
			s.refuse(at, "the object has this field, and the type's schema does not")
		case !field.Flags.Has(unsettable | schema.Constant):
			input := s.input(field.Type, place{at, h.dir, h.enumKey(*field)}, v.Get(name))
			members = append(members, s.namers[h.dir].field(h.object, name)+": "+input)
		}
	}
	for _, field := range h.fields {
		if field.Flags.Has(schema.Required) && !field.Flags.Has(unsettable|schema.Constant) && v.Get(field.Name).IsNull() {
			s.noteMissing(h, path.Append(value.Key(field.Name)), field)
		}
	}
	return braces(members)
}

func (s *snippet) noteMissing(h holder, path value.Path, field schema.Field) {
	s.missing = append(s.missing, path)
	if h.resource == nil && s.model[h.dir].naming.NestedOptional {
		return
	}
	if requirement(h.resource, field) != "" {
		s.refused = append(s.refused, path)
	}
}

// structFields is fields for the object with the given id.
func (s *snippet) structFields(id string, path value.Path, v value.Value) string {
	dir, object := splitID(id)
	enumKey := func(field schema.Field) string { return key(kindEnum, object, field.Name) }
	return s.fields(holder{dir: dir, object: object, fields: s.model.object(id).Fields, enumKey: enumKey}, path, v)
}

// secret returns code that reads v from a new setting, as the given Go type.
func (s *snippet) secret(goType string, path value.Path, v value.Value) string {
	stem := strings.Join(append(words(s.Name), words(path.String())...), ".")
	setting := stem
	for i := 2; slices.Contains(s.Taken, setting) || !s.secrets[setting].IsNull(); i++ {
		setting = stem + "." + strconv.Itoa(i)
	}
	text := v.Text()
	if v.Kind() == value.KindList || v.Kind() == value.KindObject {
		text = string(v.JSON())
	}
	s.secrets[setting] = value.String(text).Secret()
	return fmt.Sprintf("purlin.RequireSecretConfig[%s](ctx, %q)", goType, setting)
}

func braces(members []string) string {
	if len(members) == 0 {
		return "{}"
	}
	return "{\n" + strings.Join(members, ",\n") + ",\n}"
}
