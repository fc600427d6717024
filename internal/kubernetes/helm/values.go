package helm

import (
	"cmp"
	"encoding/base64"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	helmyaml "sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

const maxValuesBytes = 64 << 20

// mergedValues returns the files and then the values, each over the one before, as YAML.
func mergedValues(paths []string, values map[string]any) ([]byte, error) {
	merged := map[string]any{}
	for _, path := range paths {
		text, err := textfile.Read(path, maxValuesBytes)
		if err != nil {
			return nil, &diag.Error{Field: "ValuesFiles", Cause: err, Next: "correct the path, which starts at the project's folder"}
		}
		if merged, err = MergeFile(merged, path, text); err != nil {
			return nil, err
		}
	}
	return yaml.Marshal(Merge(merged, values))
}

// MergeFile returns values with the text of a values file over them.
func MergeFile(values map[string]any, name string, text []byte) (map[string]any, error) {
	for _, document := range documentSeparator().Split(string(text), -1) {
		var layer map[string]any
		if err := helmyaml.Unmarshal([]byte(document), &layer); err != nil { // Helm's own parser, for which `yes` is true
			return nil, badValuesFile(name, text)
		}
		values = Merge(values, layer)
	}
	return values, nil
}

// badValuesFile finds the cause anew, since the words of Helm's parser may quote a secret.
func badValuesFile(path string, text []byte) error {
	if _, err := textfile.ParseYAML(path, text); err != nil {
		return err
	}
	return &diag.Error{Source: path, Cause: errors.New("it is not a mapping of values"), Next: "write it as the chart's values.yaml is"}
}

// Merge puts values over others. It keeps a nil, by which helm deletes one of the chart's defaults.
func Merge(below, above map[string]any) map[string]any {
	merged := maps.Clone(below)
	for key, upper := range above {
		lowerMap, _ := merged[key].(map[string]any)
		upperMap, _ := upper.(map[string]any)
		if lowerMap != nil && upperMap != nil {
			upper = Merge(lowerMap, upperMap)
		}
		merged[key] = upper
	}
	return merged
}

// scrub hides secrets in a message: as they are, quoted, in base64, and line by line.
func scrub(message string, secrets []string) string {
	var forms []string
	for _, secret := range secrets {
		quoted := strconv.Quote(secret)
		forms = append(forms, secret, quoted[1:len(quoted)-1], base64.StdEncoding.EncodeToString([]byte(secret)))
		for line := range strings.Lines(secret) {
			forms = append(forms, strings.TrimSpace(line))
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, form := range forms {
		if form != "" {
			pairs = append(pairs, form, "[secret]")
		}
	}
	return strings.NewReplacer(pairs...).Replace(message)
}
