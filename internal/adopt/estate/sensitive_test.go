package estate

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func tagged(t *testing.T, text string) (object value.Object) {
	t.Helper()
	must(t, object.UnmarshalJSON([]byte(text)))
	return object
}

func TestWhatASourceCallsSensitive(t *testing.T) {
	const inputs = `{"pin":"4711","env":[{"name":"DATABASE","value":"production"}],"note":"key=made-up-key"}`
	own := &member{object: provider.Object{Inputs: tagged(t, inputs)}}
	own.Sensitive = tagged(t, `{"code":{"$secret":"4711"},"envs":{"$secret":[{"name":"DATABASE","value":"production"}]}}`)
	other := &member{object: provider.Object{Inputs: tagged(t, inputs)}}
	traceSecrets([]*member{own, other}, adopt.Estate{Secrets: []value.Value{value.String("made-up-key").Secret()}}, state.NewSnapshot())
	for m, want := range map[*member]string{
		own:   `{"env":[{"name":"DATABASE","value":"[secret]"}],"note":"[secret]","pin":"[secret]"}`,
		other: `{"env":[{"name":"DATABASE","value":"production"}],"note":"[secret]","pin":"4711"}`,
	} {
		if got := m.object.Inputs.Value().String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPasswordsOfOneNameAreToldApart(t *testing.T) {
	const token = "tofu:hashicorp/random:Password"
	drawn := func(result string) provider.Object {
		return provider.Object{ID: "none", Outputs: value.Object{"id": value.String("none"), "result": value.String(result)}}
	}
	stored := state.NewSnapshot()
	stored.Apply(state.Entry{Put: []*state.Record{{Key: 1, URN: urn.New("dev", "p", "", token, "this"), Kind: "managed", Object: drawn("a")}}})
	members := []*member{
		{Found: adopt.Found{Token: token, Name: "this"}, object: drawn("b")},
		{Found: adopt.Found{Token: token, Name: "renamed"}, object: drawn("a")},
	}
	twins, err := findTwins(members, stored, &secrets.Keyring{})
	must(t, err)
	findManaged(members, stored, twins)
	if members[0].managed || !members[1].managed {
		t.Errorf("managed are %v and %v, want the second alone", members[0].managed, members[1].managed)
	}
}
