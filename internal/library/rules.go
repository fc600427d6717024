package library

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// ruleFiles match Google's files, and those of hosted providers.
var ruleFiles = []string{"quirks/*.yaml", "quirks/tofu/*/*.yaml"}

// checkRules fails if two libraries give one key of a rule file different values, unless the project
// gives it one too. Lists add up, and so cannot conflict.
func checkRules(projectDir string, libraries []registry.Library) error {
	if len(libraries) < 2 {
		return nil
	}
	type stated struct{ module, value string }
	first := map[[2]string]stated{}
	for _, library := range libraries {
		for _, name := range ruleFilesIn(library.Dir) {
			own, values := valuesIn(projectDir, name), valuesIn(library.Dir, name)
			for _, key := range slices.Sorted(maps.Keys(values)) {
				earlier, isStated := first[[2]string{name, key}]
				if !isStated {
					first[[2]string{name, key}] = stated{library.Module, values[key]}
					continue
				}
				if _, isSettled := own[key]; isSettled || earlier.value == values[key] {
					continue
				}
				return &diag.Error{
					Source: name, Field: key,
					Cause: fmt.Errorf("two libraries disagree: %s says %s, and %s says %s", earlier.module, earlier.value, library.Module, values[key]),
					Next:  fmt.Sprintf("set that key in the project's own %s, which outranks both", name),
				}
			}
		}
	}
	return nil
}

func ruleFilesIn(dir string) (names []string) {
	for _, pattern := range ruleFiles {
		matches, _ := fs.Glob(os.DirFS(dir), pattern) // only a bad pattern fails
		names = append(names, matches...)
	}
	return names
}

// valuesIn returns the single values of a rule file, by their dotted keys. The provider that reads a broken file reports it.
func valuesIn(dir, name string) map[string]string {
	const maxFileSize = 4 << 20
	data, _ := textfile.Read(filepath.Join(dir, filepath.FromSlash(name)), maxFileSize)
	var document any
	_ = yaml.Unmarshal(data, &document)
	values := map[string]string{}
	flatten(document, "", values)
	return values
}

func flatten(node any, path string, into map[string]string) {
	switch node := node.(type) {
	case nil, []any:
	case map[string]any:
		for key, inner := range node {
			if key != "evidence" && key != "version" {
				flatten(inner, strings.TrimPrefix(path+"."+key, "."), into)
			}
		}
		further, _ := node["also"].([]any)
		for _, block := range further {
			flatten(block, path, into)
		}
	default:
		into[path] = fmt.Sprint(node)
	}
}
