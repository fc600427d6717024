package property

import "github.com/purlin-iac/purlin/internal/value"

// ConfigTexts returns the settings as Pulumi's SDKs take them, and the keys of the secret ones.
func ConfigTexts(config value.Object) (texts map[string]string, secretKeys []string) {
	texts, secretKeys = map[string]string{}, []string{}
	for _, key := range config.Keys() {
		setting := config[key]
		if setting.HasSecret() {
			secretKeys = append(secretKeys, key)
		}
		texts[key] = setting.Reveal().Text()
		if setting.Kind() != value.KindString {
			texts[key] = string(setting.Reveal().JSON())
		}
	}
	return texts, secretKeys
}
