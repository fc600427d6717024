package estate

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// findTwins notes which members with no identity the stack has, and returns their records. It goes by all their outputs,
// since neither an id nor a name tells one random password from another. A record is the twin of one member at most.
func findTwins(members []*member, stored *state.Snapshot, keyring *secrets.Keyring) (map[urn.URN]bool, error) {
	anonymous := slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return m.obstacle != "" || m.object.Identity != "" })
	tokens := map[string]bool{}
	for _, m := range anonymous {
		tokens[m.Token] = true
	}
	vault := keyring.Vault(stored.Envelope)
	alike := map[[2]string][]urn.URN{}
	for _, r := range stored.Sorted() {
		if !r.Exists() || !tokens[r.URN.Type()] {
			continue
		}
		outputs, err := vault.Open(r.Object.Outputs)
		if err != nil {
			return nil, err
		}
		key := [2]string{r.URN.Type(), string(outputs.Value().JSON())}
		alike[key] = append(alike[key], r.URN)
	}
	taken := map[urn.URN]bool{}
	for _, m := range anonymous {
		key := [2]string{m.Token, string(m.object.Outputs.Value().JSON())}
		if twins := alike[key]; len(twins) > 0 {
			m.urn, m.managed, alike[key] = twins[0], true, twins[1:]
			taken[m.urn] = true
		}
	}
	return taken, nil
}

// hasTellingID reports whether an object's id may say which object it is.
func (m *member) hasTellingID() bool {
	isMadeUp := m.Object != nil && m.object.Outputs["id"].IsNull() && m.object.Outputs["name"].IsNull()
	return !isMadeUp && !slices.Contains([]string{"", "-", "none", provider.SecretID}, m.object.ID)
}
