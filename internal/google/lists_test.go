package google_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// many makes objects from inputs in which NAME stands for each one's name.
func (w *world) many(token, inputs string, count int) (stored []provider.Stored) {
	for i := range count {
		r := w.declare(token, "x").up(strings.ReplaceAll(inputs, "NAME", fmt.Sprint("object-", i)))
		stored = append(stored, provider.Stored{URN: r.urn, Object: *r.state})
	}
	return stored
}

// readAll returns how many calls it takes to read objects, and fails unless each is as a read of its own shows it.
func (w *world) readAll(t *testing.T, stored []provider.Stored) (calls int) {
	t.Helper()
	w.writes()
	results := w.Provider.(provider.BulkReader).ReadAll(t.Context(), stored)
	calls = len(w.calls)
	for i, result := range results {
		alone, err := w.Read(t.Context(), stored[i])
		if err != nil || result.Object == nil || !value.Identical(result.Object.Outputs.Value(), alone.Outputs.Value()) {
			t.Fatalf("%s: got %+v, and by a read %+v, %v", stored[i].Object.ID, result, alone, err)
		}
	}
	return calls
}

func TestOneListReadsACollection(t *testing.T) {
	w := emulated(t)
	w.declare("dns/v1:ManagedZone", "z").up(`{"name":"z","dnsName":"example.com.","description":"z"}`)
	for _, c := range [][2]string{
		{"pubsub/v1:Topic", `{"topicId":"NAME"}`},
		{"pubsub/v1:Subscription", `{"subscriptionId":"NAME","topic":"projects/` + project + `/topics/NAME"}`},
		{"storage/v1:Bucket", `{"name":"NAME"}`},
		{"storage/v1:Bucket", `{"name":"their-NAME","project":"other"}`},
		{"compute/v1:Address", `{"name":"NAME","region":"us-central1"}`},
		{"secretmanager/v1:Secret", `{"secretId":"NAME","replication":{"automatic":{}}}`},
		{"iam/v1:ServiceAccount", `{"accountId":"NAME"}`},
		{"dns/v1:ResourceRecordSet", `{"managedZone":"z","name":"NAME.example.com.","type":"A","ttl":60,"rrdatas":["10.0.0.1"]}`},
	} {
		if calls := w.readAll(t, w.many(c[0], c[1], 8)); calls != 1 {
			t.Errorf("%s took %d calls", c[0], calls)
		}
	}
}

// The Discovery documents bear the rule out: the list returns the object that a get does, and has no view to choose.
func TestListsWholeAgreesWithDiscovery(t *testing.T) {
	schemas, rules, checked := emulated(t).options.Schemas, new(quirks.Library), 0
	view := regexp.MustCompile(`(?i)view$|mask$`)
	modules := strings.Fields(`artifactregistry/v1 cloudkms/v1 compute/v1 dns/v1 eventarc/v1 iam/v1 logging/v2 monitoring/v3 pubsub/v1
		redis/v1 run/v2 secretmanager/v1 sqladmin/v1 storage/v1`)
	for _, entry := range catalog.Entries() {
		for _, name := range entry.Types {
			if !slices.Contains(modules, entry.Module()) || !must(rules.For(entry.Name, entry.Version, name))(t).ListsWhole {
				continue
			}
			api, resource, err := schemas.Resource("google-native:" + entry.Module() + ":" + name)
			if err != nil {
				t.Fatal(err)
			}
			checked++
			list, whole := api.Methods[resource.REST.List], false
			for _, field := range api.Objects[list.Response].Fields {
				whole = whole || field.Type.Elem != nil && field.Type.Elem.Ref == api.Methods[resource.REST.Get].Response
			}
			for _, param := range list.Query {
				whole = whole && !view.MatchString(param.Name)
			}
			if !whole {
				t.Errorf("the list of %s in %s may show less than a read", name, api.Name)
			}
		}
	}
	if checked < 50 {
		t.Errorf("only %d types were checked", checked)
	}
}

func TestForbiddenListFallsBackToReads(t *testing.T) {
	w := emulated(t)
	stored := w.many("storage/v1:Bucket", `{"name":"NAME"}`, 16)
	w.backend.(*emulator.Server).Inject(emulator.Fault{Method: "*.list", Status: http.StatusForbidden, Count: emulator.Always})
	if calls := w.readAll(t, stored); calls != 17 {
		t.Errorf("it took %d calls", calls)
	}
}

func TestListThatLacksAFieldIsNotBelieved(t *testing.T) {
	w := emulated(t)
	stored := w.many("storage/v1:Bucket", `{"name":"NAME"}`, 8)
	stored[0].Object.Outputs = stored[0].Object.Outputs.With(value.Keys("ipFilter", "mode"), value.String("Enabled"))
	if calls := w.readAll(t, stored); calls != 2 {
		t.Errorf("it took %d calls", calls)
	}
}

func TestLargeCollectionIsNotPagedForAFew(t *testing.T) {
	w := emulated(t)
	for i := range 600 {
		w.server(http.MethodPut, fmt.Sprintf("/pubsub.googleapis.com/v1/projects/%s/topics/another-%d", project, i), `{}`)
	}
	stored := w.many("pubsub/v1:Topic", `{"topicId":"NAME"}`, 40)
	if few, more := w.readAll(t, stored[:7]), w.readAll(t, stored); few != 7 || more != 43 {
		t.Errorf("7 took %d calls, and 40 took %d", few, more)
	}
}
