package googlenative

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

const sdkModule = "github.com/pulumi/pulumi-google-native/sdk@v0.32.0"

// sdkDir returns the folder of the SDK's Go packages in the module cache.
func sdkDir(t *testing.T) string {
	t.Helper()
	download := exec.Command("go", "mod", "download", "-json", sdkModule)
	download.Dir = t.TempDir()
	out, err := download.Output()
	var module struct{ Dir string }
	if err != nil || json.Unmarshal(out, &module) != nil {
		t.Fatalf("cannot get %s: %v\n%s", sdkModule, err, out)
	}
	return filepath.Join(module.Dir, "go", "google")
}

// sdkPackage is what one version of one API declares.
type sdkPackage struct {
	structs   map[string]map[string]string // by type, then by property: the Go type
	resources []string
	functions []string
}

func parsePackage(t *testing.T, dir string) sdkPackage {
	t.Helper()
	p := sdkPackage{structs: map[string]map[string]string{}}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, p.visit)
	}
	return p
}

func (p *sdkPackage) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.TypeSpec:
		if structure, ok := node.Type.(*ast.StructType); ok {
			p.structs[node.Name.Name] = properties(structure)
		}
		return false
	case *ast.CallExpr:
		method, isMethod := node.Fun.(*ast.SelectorExpr)
		if !isMethod || len(node.Args) == 0 {
			return true
		}
		if literal, ok := node.Args[0].(*ast.BasicLit); ok {
			switch token, _ := strconv.Unquote(literal.Value); method.Sel.Name {
			case "RegisterResource":
				p.resources = append(p.resources, token)
			case "Invoke":
				p.functions = append(p.functions, token)
			}
		}
	}
	return true
}

func properties(structure *ast.StructType) map[string]string {
	found := map[string]string{}
	for _, field := range structure.Fields.List {
		if field.Tag != nil {
			found[reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("pulumi")] = types.ExprString(field.Type)
		}
	}
	return found
}

// named returns the first struct that has one of the names.
func (p *sdkPackage) named(names ...string) map[string]string {
	for _, name := range names {
		if found := p.structs[name]; len(found) > 0 {
			return found
		}
	}
	return nil
}
