package googleclient

import (
	"path"
	"sync/atomic"
	"testing"
	"time"

	dm "google.golang.org/api/deploymentmanager/v0.alpha"
	"google.golang.org/api/storage/v1"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// manager drives Deployment Manager on a clock that moves only while it waits.
type manager struct {
	*dm.Service
	cloud
	t       *testing.T
	buckets *storage.BucketsService
	elapsed *atomic.Int64
}

func startManager(t *testing.T) manager {
	began, elapsed := time.Now(), new(atomic.Int64)
	c := start(t, emulator.Options{OpTime: time.Minute, Now: func() time.Time { return began.Add(time.Duration(elapsed.Load())) }})
	return manager{
		must(dm.NewService(t.Context(), c.at("deploymentmanager.googleapis.com/")...))(t), c, t,
		must(storage.NewService(t.Context(), c.at("storage.googleapis.com/storage/v1/")...))(t).Buckets, elapsed,
	}
}

// ends waits for an operation, and checks its error code, which is empty for success.
func (m manager) ends(op *dm.Operation, err error) func(code string) {
	return func(code string) {
		m.t.Helper()
		m.elapsed.Add(int64(time.Minute))
		op = must(m.Operations.Get(project, must(op, err)(m.t).Name).Do())(m.t)
		got := ""
		if op.Error != nil {
			got = op.Error.Errors[0].Code
		}
		equal(m.t, "the operation's end", op.Status+" "+got, "DONE "+code)
	}
}

func (m manager) get() *dm.Deployment { return must(m.Deployments.Get(project, "d").Do())(m.t) }

func deployment(fingerprint, config string) *dm.Deployment {
	return &dm.Deployment{Name: "d", Fingerprint: fingerprint, Target: &dm.TargetConfiguration{Config: &dm.ConfigFile{Content: config}}}
}

func bucket(class string) string {
	return "resources:\n- name: logs\n  type: storage.v1.bucket\n  properties:\n    storageClass: " + class + "\n"
}

func TestDeploymentLife(t *testing.T) {
	m := startManager(t)
	api := m.Deployments
	m.ends(api.Insert(project, deployment("", bucket("STANDARD"))).Preview(true).CreatePolicy("CREATE").Do())("")
	refusal(m.buckets.Get("logs").Do())(t, 404, "notFound")
	equal(t, "the placeholder", must(m.Resources.Get(project, "d", "logs").Do())(t).Update.State, "IN_PREVIEW")

	stale := m.get().Fingerprint
	m.ends(api.Update(project, "d", &dm.Deployment{Name: "d", Fingerprint: stale}).Do())("")
	equal(t, "class", must(m.buckets.Get("logs").Do())(t).StorageClass, "STANDARD")
	equal(t, "target", m.get().Target, nil)
	equal(t, "config", must(m.Manifests.Get(project, "d", path.Base(m.get().Manifest)).Do())(t).Config.Content, bucket("STANDARD"))

	refusal(api.Update(project, "d", deployment(stale, bucket("NEARLINE"))).Do())(t, 412, "conditionNotMet")
	m.ends(api.Patch(project, "d", deployment(m.get().Fingerprint, bucket("COLDLINE"))).Preview(true).Do())("")
	m.ends(api.CancelPreview(project, "d", &dm.DeploymentsCancelPreviewRequest{Fingerprint: m.get().Fingerprint}).Do())("")
	equal(t, "update", m.get().Update, nil)

	running := must(api.Update(project, "d", deployment(m.get().Fingerprint, bucket("ARCHIVE"))).Do())(t)
	m.ends(api.Stop(project, "d", &dm.DeploymentsStopRequest{Fingerprint: m.get().Fingerprint}).Do())("")
	m.ends(running, nil)("OPERATION_CANCELED_BY_USER")
	equal(t, "class after a stop", must(m.buckets.Get("logs").Do())(t).StorageClass, "STANDARD")

	m.ends(api.Update(project, "d", deployment(m.get().Fingerprint, bucket("NEARLINE"))).Do())("")
	equal(t, "class after an update", must(m.buckets.Get("logs").Do())(t).StorageClass, "NEARLINE")
	m.ends(api.Delete(project, "d").Do())("")
	m.WantEmpty()
}

func TestDeploymentErrors(t *testing.T) {
	m := startManager(t)
	api := m.Deployments
	refusal(api.Get(project, "d").Do())(t, 404, "notFound")
	refusal(api.Insert(project, deployment("", "resources:\n- {name: a, type: vm.jinja}\n")).Do())(t, 400, "invalid")

	must(m.buckets.Insert(project, &storage.Bucket{Name: "logs"}).Do())(t)
	m.ends(api.Insert(project, deployment("", bucket("STANDARD"))).CreatePolicy("CREATE").Do())("RESOURCE_ERROR")
	equal(t, "the kept error", m.get().Operation.HttpErrorStatusCode, 409)
	refusal(api.Insert(project, deployment("", bucket("STANDARD"))).Do())(t, 409, "alreadyExists")

	m.ends(api.Update(project, "d", deployment(m.get().Fingerprint, bucket("STANDARD"))).CreatePolicy("ACQUIRE").Do())("")
	m.ends(api.Delete(project, "d").DeletePolicy("ABANDON").Do())("")
	must(0, m.buckets.Delete("logs").Do())(t)
	m.WantEmpty()
}
