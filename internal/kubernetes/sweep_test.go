package kubernetes_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"os"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// TestEveryKind creates, re-plans, updates, patches, imports and deletes each kind in the catalog.
func TestEveryKind(t *testing.T) {
	t.Parallel()
	fixtures, err := os.ReadFile("testdata/kinds.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Replace(string(fixtures), "SIGNING_REQUEST", signingRequest(t), 1)
	for _, full := range catalog.Tokens() {
		token, ok := strings.CutPrefix(full, "kubernetes:")
		if !ok || strings.HasSuffix(token, "Patch") {
			continue
		}
		t.Run(token, func(t *testing.T) {
			w := newWorld(t)
			w.configure(kubernetes.Options{SkipAwait: true})
			w.do("APPLY", "/api/v1/namespaces/NS/serviceaccounts/default?fieldManager=test",
				`{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}`)
			inputs := w.parse(text).Get(token)
			if inputs.IsNull() {
				t.Fatal("testdata/kinds.yaml lacks the kind")
			}
			sweep(w, token, inputs)
		})
	}
}

func sweep(w *world, token string, inputs value.Value) {
	labels := value.Keys("metadata", "labels")
	r := w.resource(token, "swept").up(inputs.String())
	r.wantNameTaken()
	lookup := func() *provider.Object {
		found, err := w.plan.Lookup(w.Context(), provider.LookupRequest{URN: r.urn, ID: r.mutation.Old.ID})
		w.must(err)
		return found
	}
	edited := inputs.With(labels, w.parse(`{own: x}`)).String()
	r.wantPlan(edited, "metadata.labels")
	r.up(edited)

	patch := w.resource(token+"Patch", "p").up(`metadata: {name: ` + r.state.Inputs.Get("metadata",
		"name").String() + `, labels: {patched: x}}`)
	w.want(lookup().Outputs.At(labels).Get("patched"), "x")
	r.wantPlan(edited, "")
	w.must(patch.destroy())
	w.want(lookup().Outputs.At(labels).Get("patched"), "null")

	imported := w.resource(token, "imported")
	imported.state = lookup()
	printed, err := json.Marshal(imported.state.Inputs)
	w.must(err)
	imported.wantPlan(string(printed), "")

	if w.must(r.destroy()); lookup() != nil {
		w.Error("the object outlived its deletion")
	}
}

func signingRequest(t *testing.T) string {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	der, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, key)
	if err != nil {
		t.Fatal(err)
	}
	return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der}))
}
