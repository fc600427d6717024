package google_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/providertest"
	"github.com/purlin-iac/purlin/internal/value"
)

const computeRoot = "/compute.googleapis.com/compute/v1/projects/" + project

func TestContractOfEachShape(t *testing.T) {
	w := emulated(t)
	for _, name := range []string{"hub", "spoke"} {
		w.declare("compute/v1:Network", name).up(`{"name":"` + name + `","autoCreateSubnetworks":false}`)
	}
	for _, name := range []string{"sql", "more"} {
		w.declare("compute/v1:GlobalAddress", name).up(
			`{"name":"` + name + `","purpose":"VPC_PEERING","addressType":"INTERNAL","prefixLength":16,"network":"global/networks/hub"}`)
	}
	w.declare("compute/v1:SharedVpcHost", "host").up(`{"project":"the-host"}`)
	w.declare("bigquery/v2:Dataset", "sales").up(`{"datasetReference":{"datasetId":"sales"}}`)
	w.declare("sqladmin/v1:Instance", "db").up(`{"name":"db","settings":{"tier":"db-f1-micro"}}`)
	key := w.declare("cloudresourcemanager/v3:TagKey", "k").up(`{"parent":"organizations/1","shortName":"env"}`).state.Outputs["name"].Text()
	tag := w.declare("cloudresourcemanager/v3:TagValue", "v").up(`{"parent":"` + key + `","shortName":"prod"}`).state.Outputs["name"].Text()
	const (
		peering    = `{"network":"hub","name":"p","peerNetwork":"projects/` + project + `/global/networks/`
		connection = `{"network":"projects/` + project + `/global/networks/hub","service":"servicenetworking.googleapis.com",`
		tagged     = `","parent":"//cloudresourcemanager.googleapis.com/projects/`
	)
	for token, s := range map[string]providertest.Subject{
		"cloudbilling/v1:ProjectBillingInfo": {
			Inputs: tree(`{"billingAccountName":"billingAccounts/A"}`), Updated: tree(`{"billingAccountName":"billingAccounts/B"}`),
			Field: value.Keys("billingAccountName"), Permanent: true, NotListed: true,
			Drift: func(provider.Object) error {
				w.server("PUT", "/cloudbilling.googleapis.com/v1/projects/"+project+"/billingInfo", `{"billingAccountName":"billingAccounts/C"}`)
				return nil
			},
		},
		"logging/v2:FolderSettings": {
			Inputs: tree(`{"folderId":"7","storageLocation":"eu"}`), Updated: tree(`{"folderId":"7","storageLocation":"us"}`),
			Replaced: tree(`{"folderId":"8","storageLocation":"eu"}`), Invalid: tree(`{"storageLocation":"eu"}`),
			Field: value.Keys("storageLocation"), Permanent: true, NotListed: true,
		},
		"cloudresourcemanager/v3:TagHold": {
			Inputs: tree(`{"tagValueId":"` + tag + `","holder":"a"}`), Replaced: tree(`{"tagValueId":"` + tag + `","holder":"b"}`),
			Field: value.Keys("holder"), Within: tree(`{"tagValueId":"` + tag + `"}`),
		},
		"cloudresourcemanager/v3:TagBinding": {
			Inputs: tree(`{"tagValue":"` + tag + tagged + `1"}`), Replaced: tree(`{"tagValue":"` + tag + tagged + `2"}`), NotListed: true,
		},
		"compute/v1:SharedVpcHost": {Inputs: tree(`{}`), Replaced: tree(`{"project":"another"}`), NotListed: true},
		"compute/v1:SharedVpcService": {
			Inputs:   tree(`{"project":"the-host","serviceProject":"team-a"}`),
			Replaced: tree(`{"project":"the-host","serviceProject":"projects/team-b"}`), Invalid: tree(`{}`), NotListed: true,
		},
		"compute/v1:NetworkPeering": {
			Inputs: tree(peering + `spoke","exportCustomRoutes":true}`), Updated: tree(peering + `spoke"}`),
			Replaced: tree(peering + `default"}`), NotListed: true,
			Drift: func(provider.Object) error {
				w.server("PATCH", computeRoot+"/global/networks/hub/updatePeering", `{"networkPeering":{"name":"p","exportCustomRoutes":false}}`)
				return nil
			},
		},
		"servicenetworking/v1:Connection": {
			Inputs: tree(connection + `"reservedPeeringRanges":["sql"]}`), Updated: tree(connection + `"reservedPeeringRanges":["more"]}`),
			Field: value.Keys("reservedPeeringRanges"), NotListed: true,
		},
		"serviceusage/v1beta1:ServiceIdentity": {
			Inputs: tree(`{"service":"sqladmin.googleapis.com"}`), Replaced: tree(`{"service":"pubsub.googleapis.com"}`), InStateOnly: true,
		},
		"bigquery/v2:DatasetIamMember": {
			Inputs:   tree(`{"name":"sales","role":"roles/bigquery.dataViewer","member":"user:ann@example.com"}`),
			Replaced: tree(`{"name":"sales","role":"roles/bigquery.user","member":"allUsers"}`), NotListed: true,
		},
		"storage/v1:HmacKey":  {Inputs: tree(`{"serviceAccountEmail":"a@b.iam.gserviceaccount.com"}`)},
		"sqladmin/v1:SslCert": {Inputs: tree(`{"instance":"db","commonName":"app"}`), Within: tree(`{"instance":"db"}`)},
	} {
		s.Open, s.Token = google.New(w.options), "google-native:"+token
		t.Run(token, func(t *testing.T) { providertest.Run(t, s) })
	}
}

func TestSecretsThatOnlyTheCreateReturnsAreKept(t *testing.T) {
	w := emulated(t)
	w.declare("sqladmin/v1:Instance", "db").up(`{"name":"db","settings":{"tier":"db-f1-micro"}}`)
	for output, r := range map[string]*resource{
		"secret":         w.declare("storage/v1:HmacKey", "k").up(`{"serviceAccountEmail":"a@b.iam.gserviceaccount.com"}`),
		"certPrivateKey": w.declare("sqladmin/v1:SslCert", "c").up(`{"instance":"db","commonName":"app"}`),
	} {
		made := r.state.Outputs[output]
		read := must(w.Provider.Read(t.Context(), provider.Stored{URN: r.urn, Object: *r.state}))(t).Outputs[output]
		if len(made.Text()) < 40 || !made.IsSecret() || !read.IsSecret() || read.Text() != made.Text() {
			t.Errorf("%s is %s after the create, and %s after a read", output, made, read)
		}
		if strings.Count(string(r.state.Outputs.Value().JSON()), made.Text()[30:40]) != 1 {
			t.Errorf("%s is in another output too", output)
		}
	}
}

func TestAnImportHasTheParametersThatAReadShows(t *testing.T) {
	w := emulated(t)
	key := w.declare("storage/v1:HmacKey", "k").up(`{"serviceAccountEmail":"a@b.iam.gserviceaccount.com"}`)
	found := must(w.Provider.Lookup(t.Context(), provider.LookupRequest{URN: key.urn, ID: key.state.ID}))(t)
	if got := found.Inputs["serviceAccountEmail"].Text(); got != "a@b.iam.gserviceaccount.com" {
		t.Errorf("the account is %q", got)
	}
}

func TestASingletonGivesBackWhatItFound(t *testing.T) {
	const path = "/logging.googleapis.com/v2/folders/7/settings"
	const inputs = `{"folderId":"7","storageLocation":"eu","kmsKeyName":"ours","disableDefaultSink":true}`
	for name, crashes := range map[string]bool{"a plain run": false, "a lost reply": true} {
		t.Run(name, func(t *testing.T) {
			w := emulated(t)
			w.server("PATCH", path, `{"storageLocation":"us","kmsKeyName":"theirs"}`)
			r := w.declare("logging/v2:FolderSettings", "s")
			m := r.mutation(inputs)
			planned := must(w.Plan(t.Context(), provider.PlanRequest{URN: r.urn, New: m.New, Effort: provider.Thorough}))(t)
			if warned := strings.Join(planned.Warnings, ""); !strings.Contains(warned, `storageLocation (now "us")`) {
				t.Errorf("the plan says %q", warned)
			}
			err := r.perform(t.Context(), m)
			if crashes && err == nil {
				r.state = nil
				err = r.recover(m)
			}
			if err != nil {
				t.Fatal(err)
			}
			w.server("PATCH", path+"?updateMask=kmsKeyName", `{"kmsKeyName":"newer"}`)
			r.refresh()
			r.destroy()
			wantJSON(t, w.server("GET", path, ""), `{"kmsKeyName":"newer","name":"folders/7/settings","storageLocation":"us"}`)
		})
	}
}

func TestDeletingABillingLinkLeavesTheProjectBilled(t *testing.T) {
	w := emulated(t)
	w.declare("cloudbilling/v1:ProjectBillingInfo", "b").up(`{"billingAccountName":"billingAccounts/A"}`).destroy()
	live := w.server("GET", "/cloudbilling.googleapis.com/v1/projects/"+project+"/billingInfo", "")
	wantJSON(t, live.Get("billingAccountName"), `"billingAccounts/A"`)
}

func TestAPartSparesAWriteThatCameBetween(t *testing.T) {
	const path = "/bigquery.googleapis.com/bigquery/v2/projects/" + project + "/datasets/sales"
	const theirs = `{"role":"READER","view":{"datasetId":"d","projectId":"p","tableId":"theirs"}}`
	for token, inputs := range map[string]string{
		"DatasetIamMember":      `{"name":"sales","role":"roles/bigquery.dataViewer","member":"user:ann@example.com"}`,
		"DatasetAuthorizedView": `{"datasetId":"sales","viewProject":"p","viewDataset":"d","viewTable":"ann"}`,
	} {
		t.Run(token, func(t *testing.T) {
			w := emulated(t)
			w.declare("bigquery/v2:Dataset", "sales").up(`{"datasetReference":{"datasetId":"sales"}}`)
			var once sync.Once
			w.setTamper(func(c call, pass func(call) reply) reply {
				if c.verb == http.MethodPatch {
					once.Do(func() { w.server("PATCH", path, `{"access":[`+theirs+`]}`) })
				}
				return pass(c)
			})
			r := w.declare("bigquery/v2:"+token, "ours").up(inputs)
			if access := w.server("GET", path, "").Get("access"); len(access.Items()) != 2 || !strings.Contains(access.String(), "ann") {
				t.Errorf("the list is %s", access)
			}
			r.destroy()
			wantJSON(t, w.server("GET", path, "").Get("access"), "["+theirs+"]")
		})
	}
}

func TestAPartOfAnotherStackIsNotTakenOver(t *testing.T) {
	w := emulated(t)
	w.declare("compute/v1:Router", "r").up(`{"name":"r","region":"us-central1","network":"global/networks/default"}`)
	nat := func(name string) string {
		return `{"router":"r","region":"us-central1","name":"` + name + `","natIpAllocateOption":"AUTO_ONLY",` +
			`"sourceSubnetworkIpRangesToNat":"LIST_OF_SUBNETWORKS"}`
	}
	theirs, ours := w.declare("compute/v1:RouterNat", "theirs").up(nat("a")), w.declare("compute/v1:RouterNat", "ours")
	wantError(t, ours.try(nat("a")), "nats/a already exists")
	ours.up(nat("b")).destroy()
	theirs.wantPlan(nat("a"))
	if nats := w.server("GET", computeRoot+"/regions/us-central1/routers/r", "").Get("nats").Items(); len(nats) != 1 {
		t.Errorf("the router has %v", nats)
	}
}

func TestAServiceProjectNeedsItsHost(t *testing.T) {
	w := emulated(t)
	host := must(w.declare("compute/v1:SharedVpcHost", "h").check(`{}`))(t)
	service := must(w.declare("compute/v1:SharedVpcService", "s").check(`{"serviceProject":"team"}`))(t)
	if !slices.Contains(service.Needs, provider.Need{Identity: host.Identity, Bound: true}) {
		t.Errorf("%v lacks %s", service.Needs, host.Identity)
	}
}

func TestAServiceProjectLeavesOneHostBeforeItJoinsAnother(t *testing.T) {
	w := emulated(t)
	w.declare("compute/v1:SharedVpcHost", "h").up(`{}`)
	r := w.declare("compute/v1:SharedVpcService", "s").up(`{"serviceProject":"team"}`)
	if must(r.diff(`{"project":"other-host","serviceProject":"team"}`))(t).Clash == "" {
		t.Error("the replacement would attach the project twice")
	}
}

func TestFoldersAndProjectsMove(t *testing.T) {
	for token, start := range map[string]string{
		"v3:Folder": `{"displayName":"prod",`, "v2:Folder": `{"displayName":"prod",`, "v3:Project": `{"projectId":"moving-project",`,
	} {
		w := emulated(t)
		r := w.declare("cloudresourcemanager/"+token, "r").up(start + `"parent":"organizations/1"}`)
		id := r.state.ID
		r.up(start + `"parent":"folders/2"}`)
		moved := slices.ContainsFunc(w.writes(), func(c call) bool { return strings.HasSuffix(c.path, ":move") })
		if !moved || r.state.ID != id || r.state.Outputs["parent"].Text() != "folders/2" {
			t.Errorf("%s: moved: %t, and it is %s under %s", token, moved, r.state.ID, r.state.Outputs["parent"])
		}
	}
}
