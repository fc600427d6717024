package codegen

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

const runtimePath = "github.com/purlin-iac/purlin"

// spellingNote keeps a linter from correcting the enum values that an API has misspelt.
const spellingNote = "//\n//nolint:misspell,nolintlint // names and values are spelt as the API spells them\n"

// file writes the source of one package.
type file struct {
	tree
	unit        *unit // nil for a part of the user's program
	names       *namer
	body        bytes.Buffer
	imports     map[string]string // the local name of each other package, by folder
	usesRuntime bool
	usesKube    bool
	usesPath    bool
	reserved    map[string]bool // names that no import may have

	typeAliases, constantAliases []string // the lines that declare them
}

func (f *file) printf(format string, args ...any) { fmt.Fprintf(&f.body, format, args...) }

func (f *file) write() []byte {
	for _, name := range slices.Sorted(maps.Keys(f.unit.resources)) {
		f.writeResource(f.unit.resources[name])
	}
	for _, name := range slices.Sorted(maps.Keys(f.unit.objects)) {
		if id := f.unit.dir() + " " + name; f.use.plain[id] {
			f.writeObject(id, f.unit.objects[name])
		}
	}
	f.writeAliases()
	name := f.unit.packageName()
	about := comment(fmt.Sprintf("Package %s holds the types of %s:%s that this project uses.", name, f.unit.pkg, f.unit.module))
	return slices.Concat([]byte(Header+"\n\n"+about+spellingNote+"package "+name+"\n\n"+f.importBlock()), f.body.Bytes())
}

func (f *file) importBlock() string {
	var runtime, generated []string
	if f.usesRuntime {
		runtime = append(runtime, strconv.Quote(runtimePath))
	}
	if f.unit != nil && len(f.unit.resources) > 0 {
		runtime = append(runtime, strconv.Quote(runtimePath+"/binding"))
	}
	if f.usesKube {
		runtime = append(runtime, strconv.Quote(runtimePath+"/kube"))
	}
	for _, dir := range slices.Sorted(maps.Keys(f.imports)) {
		generated = append(generated, f.imports[dir]+" "+strconv.Quote(f.root+"/"+dir))
	}
	if len(runtime)+len(generated) == 0 {
		return ""
	}
	if f.usesPath {
		runtime = append([]string{`"path"`, ""}, runtime...)
	}
	return "import (\n" + strings.Join(runtime, "\n") + "\n\n" + strings.Join(generated, "\n") + "\n)\n\n"
}

// runtime returns a name of package purlin.
func (f *file) runtime(name string) string {
	f.usesRuntime = true
	return "purlin." + name
}

// plainType returns the Go type of a value. If it has an enum, that is named by enumKey.
func (f *file) plainType(t schema.Type, enumKey string) string {
	return f.plainTypeIn(f.unit.dir(), t, enumKey)
}

// plainTypeIn is plainType for a field that the package in dir declares.
func (f *file) plainTypeIn(dir string, t schema.Type, enumKey string) string {
	switch t.Kind {
	case schema.Bool:
		return "bool"
	case schema.Int:
		return "int64"
	case schema.Float:
		if isDecimal(t) {
			return f.runtime("Number")
		}
		return "float64"
	case schema.Bytes:
		return "[]byte"
	case schema.IntOrString:
		return f.runtime("IntOrString")
	case schema.List:
		return "[]" + f.plainTypeIn(dir, *t.Elem, enumKey)
	case schema.Map:
		return "map[string]" + f.plainTypeIn(dir, *t.Elem, enumKey)
	case schema.Struct:
		return f.objectName(t.Ref)
	case schema.String:
		if len(t.Enum) > 0 {
			return f.qualified(dir, enumKey)
		}
		return "string"
	}
	return "any"
}

func (f *file) inputType(t schema.Type, enumKey string) string {
	if t.Kind == schema.IntOrString {
		return f.runtime("IntOrStringInput")
	}
	if isDecimal(t) {
		return f.runtime("NumberInput")
	}
	return f.runtime("Input[" + f.plainType(t, enumKey) + "]")
}

func (f *file) objectName(id string) string {
	dir, object := splitID(id)
	return f.qualified(dir, key(kindObject, object))
}

// qualified returns the shortest name of something in any generated package, and imports that package if need be.
func (f *file) qualified(dir, nameKey string) string {
	name := f.namers[dir].short(nameKey)
	if f.unit != nil && dir == f.unit.dir() {
		return name
	}
	if f.imports[dir] == "" {
		local := f.model[dir].packageName()
		for f.reserved[local] || slices.Contains(slices.Collect(maps.Values(f.imports)), local) {
			local += "x"
		}
		f.imports[dir] = local
	}
	return f.imports[dir] + "." + name
}

// tag returns the literal of a struct tag, given keys and values in turn.
func tag(pairs ...string) string {
	var parts []string
	for pair := range slices.Chunk(pairs, 2) {
		parts = append(parts, pair[0]+":"+strconv.QuoteToASCII(pair[1]))
	}
	text := strings.Join(parts, " ")
	if strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
