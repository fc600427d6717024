package goal

import "github.com/purlin-iac/purlin/internal/value"

// AcceptUnmanaged is the key of the setting that lists the objects which `purlin unmanaged` is not to report.
const AcceptUnmanaged = "acceptUnmanaged"

// ListOfTexts reads a setting that is a list, the JSON text of one, or a single text. No text may be empty or secret.
func ListOfTexts(setting value.Value) (texts []string, ok bool) {
	items := []value.Value{setting}
	if parsed, err := value.ParseJSON([]byte(setting.Text())); err == nil && parsed.Kind() == value.KindList {
		items = parsed.Items()
	}
	if setting.IsNull() || setting.Kind() == value.KindList {
		items = setting.Items()
	}
	for _, item := range items {
		if item.Text() == "" || setting.HasSecret() {
			return nil, false
		}
		texts = append(texts, item.Text())
	}
	return texts, true
}
