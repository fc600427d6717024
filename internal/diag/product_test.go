package diag

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A next step inside a string reaches neither auto's Error.Next nor the field next of --json.
func TestNoNextStepIsWrittenIntoAString(t *testing.T) {
	const root = "../.."
	notProduct := []string{"bench", "conformance", "e2e", "examples", "scripts", "internal/diag"}
	files := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		name := strings.TrimPrefix(filepath.ToSlash(path), root+"/")
		ignored := entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") || slices.Contains(notProduct, name)
		if entry.IsDir() && ignored {
			return filepath.SkipDir
		}
		// This one prints a typed next step too. It is compiled into projects, which do not carry diag.
		if name == "internal/sdk/wire/message.go" {
			return nil
		}
		if filepath.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
			files++
			checkStrings(t, path)
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}

func checkStrings(t *testing.T, path string) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok && strings.Contains(literal.Value, nextLabel) {
			t.Errorf("%s: set diag.Error.Next, or for a remark call diag.NextLine", positions.Position(literal.Pos()))
		}
	}
}
