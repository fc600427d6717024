package google_test

import (
	"strings"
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
