package single

import (
	"fmt"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestConnect(t *testing.T) {
	const email = "robot@acme.iam.gserviceaccount.com"
	record := func(key state.Key, object provider.Object, needs ...string) *state.Record {
		object.Identity = fmt.Sprint(key)
		for _, identity := range needs {
			object.Needs = append(object.Needs, provider.Need{Identity: identity})
		}
		return &state.Record{Key: key, Kind: goal.Managed, URN: urn.New("dev", "p", "", "google-native:a/v1:B", object.Identity), Object: object}
	}
	mentioning := provider.Object{Inputs: value.Object{"member": value.String("serviceAccount:" + email)}}
	stored := state.NewSnapshot()
	stored.Apply(state.Entry{Meta: state.NewMeta("p"), Put: []*state.Record{
		record(1, provider.Object{}),
		record(2, provider.Object{}, "6"),
		record(3, mentioning),
		record(4, mentioning, "6"), // the imported needs it too
		record(5, provider.Object{}),
	}})
	imported := record(6, provider.Object{Outputs: value.Object{"email": value.String(email)}}, "1", "4")
	stored.Apply(state.Entry{Put: connect(imported, stored.Clone())})
	var got [][]state.Key
	for _, r := range stored.Sorted() {
		got = append(got, r.Dependencies)
	}
	if want := "[[] [6] [6] [] [] [1 4]]"; fmt.Sprint(got) != want || stored.Check() != nil {
		t.Errorf("the dependencies are %v, want %s (%v)", got, want, stored.Check())
	}
}
