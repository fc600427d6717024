package readiness

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/util/jsonpath"

	"github.com/purlin-iac/purlin/internal/value"
)

// selector returns the text of each value that a path leads to.
type selector func(object value.Value) []string

// parseSelector reads a field path, or else kubectl's JSONPath. It is nil for neither.
func parseSelector(text string) selector {
	if path, err := value.ParsePath(text); err == nil && !strings.Contains(text, `\.`) {
		return func(object value.Value) (texts []string) {
			for _, found := range object.Expand(path) {
				texts = append(texts, object.At(found).Text())
			}
			return texts
		}
	}
	template := "{." + text + "}"
	if _, err := jsonpath.Parse("", template); err != nil || text == "" {
		return nil
	}
	return func(object value.Value) (texts []string) {
		var tree any
		query := jsonpath.New("").AllowMissingKeys(true) // it holds state, so it cannot be shared
		if json.Unmarshal(object.JSON(), &tree) != nil || query.Parse(template) != nil {
			return nil
		}
		groups, _ := query.FindResults(tree) // what does not fit the path yet may come to
		for _, group := range groups {
			for _, found := range group {
				texts = append(texts, fmt.Sprint(found))
			}
		}
		return texts
	}
}
