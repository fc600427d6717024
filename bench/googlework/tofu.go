package googlework

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/bench/google"
	"github.com/purlin-iac/purlin/bench/measure"
)

// tofuTypes are the estate's. NAME stands for the name that a set of them shares.
var tofuTypes = []struct{ name, id, body string }{
	{"google_pubsub_topic", "projects/bench/topics/NAME", `name = "NAME"`},
	{"google_pubsub_subscription", "projects/bench/subscriptions/NAME", "name = \"NAME\"\ntopic = google_pubsub_topic.NAME.id"},
	{"google_storage_bucket", "bench/NAME", "name = \"NAME\"\nlocation = \"US\""},
	{"google_compute_address", "projects/bench/regions/us-central1/addresses/NAME", `name = "NAME"`},
	{"google_secret_manager_secret", "projects/bench/secrets/NAME", "secret_id = \"NAME\"\nreplication {\nauto {}\n}"},
	{
		"google_project_iam_member", "bench roles/viewer user:NAME@example.com",
		"project = \"bench\"\nrole = \"roles/viewer\"\nmember = \"user:NAME@example.com\"",
	},
}

// importIntoTofu gives OpenTofu the estate, and returns its plan, which fails if it finds a change.
func importIntoTofu(ctx context.Context, st *stack) (plan func() (measure.Usage, error), err error) {
	var resources, imports strings.Builder
	for i := range each {
		named := strings.NewReplacer("NAME", fmt.Sprint("work-", i))
		for _, t := range tofuTypes {
			resources.WriteString(named.Replace(fmt.Sprintf("resource %q \"NAME\" {\n%s\n}\n", t.name, t.body)))
			imports.WriteString(named.Replace(fmt.Sprintf("import {\nto = %s.NAME\nid = %q\n}\n", t.name, t.id)))
		}
	}
	tofu, err := google.NewTofu(ctx, filepath.Join(st.Dir, "tofu"), st.server.URL, resources.String()+imports.String())
	if err != nil {
		return nil, err
	}
	if _, err := tofu.Run(ctx, "apply", "-auto-approve", "-parallelism=64"); err != nil {
		return nil, err
	}
	plan = func() (measure.Usage, error) { return tofu.Run(ctx, "plan", "-detailed-exitcode", "-parallelism=64") }
	return plan, tofu.Configure(resources.String())
}
