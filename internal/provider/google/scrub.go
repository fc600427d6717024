package google

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Scrub hides a mutation's secret inputs in a message, which a service may have quoted.
func Scrub(m provider.Mutation, text string) string {
	var secrets []string
	for _, object := range []*provider.Object{m.Old, m.New} {
		if object == nil {
			continue
		}
		object.Inputs.Value().Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
			if v.IsSecret() {
				v.Contains(func(inner value.Value) bool {
					if secret := inner.Text(); len(secret) > 3 && inner.Kind() != value.KindBool {
						quoted := value.String(secret).JSON()
						secrets = append(secrets, secret, string(quoted[1:len(quoted)-1]), base64.RawStdEncoding.EncodeToString([]byte(secret)))
					}
					return false
				})
			}
			return v, v.IsSecret()
		})
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, "[secret]")
	}
	return text
}

func (w *write) scrub(text string) string { return Scrub(w.mutation, text) }

// Explain returns a mutation's error as users see it: with a next step, and with no secret.
func Explain(m provider.Mutation, err error) error {
	err = Advise(err)
	if scrubbed := Scrub(m, err.Error()); scrubbed != err.Error() {
		return errors.New(scrubbed)
	}
	return err
}
