package googlework

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/purlin-iac/purlin/bench/measure"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/project/config"
)

const (
	latency = 50 * time.Millisecond
	types   = "pubsub/v1:Topic pubsub/v1:Subscription storage/v1:Bucket storage/v1:BucketObject compute/v1:Address " +
		"secretmanager/v1:Secret cloudresourcemanager/v3:ProjectIamMember"
)

const program = `package main

import (
	"fmt"

	"github.com/purlin-iac/purlin"

	manager "work-infra/gen/google/cloudresourcemanager/v3"
	compute "work-infra/gen/google/compute/v1"
	pubsub "work-infra/gen/google/pubsub/v1"
	secrets "work-infra/gen/google/secretmanager/v1"
	storage "work-infra/gen/google/storage/v1"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		if ctx.Stack() == "object" {
			bucket := purlin.Must(storage.NewBucket(ctx, "site", &storage.BucketArgs{}))
			_, err := storage.NewBucketObject(ctx, "large", &storage.BucketObjectArgs{
				Bucket: bucket.Name, ContentFile: purlin.String("object.bin"),
			})
			return err
		}
		for i := range EACH {
			name := fmt.Sprint("work-", i)
			id := purlin.String(name)
			purlin.Must(manager.NewProjectIamMember(ctx, name, &manager.ProjectIamMemberArgs{
				Name: purlin.String("bench"), Role: purlin.String("roles/viewer"), Member: "user:" + id + "@example.com",
			}))
			if ctx.Stack() == "grants" {
				continue
			}
			topic := purlin.Must(pubsub.NewTopic(ctx, name, &pubsub.TopicArgs{TopicId: id}))
			purlin.Must(pubsub.NewSubscription(ctx, name, &pubsub.SubscriptionArgs{SubscriptionId: id, Topic: topic.Name}))
			purlin.Must(storage.NewBucket(ctx, name, &storage.BucketArgs{Name: id, Location: purlin.String("US")}))
			purlin.Must(compute.NewAddress(ctx, name, &compute.AddressArgs{Name: id, Region: purlin.String("us-central1")}))
			purlin.Must(secrets.NewSecret(ctx, name, &secrets.SecretArgs{
				SecretId: id, Replication: &secrets.ReplicationArgs{Automatic: &secrets.AutomaticArgs{}},
			}))
		}
		return nil
	})
}
`

// newProject makes the one project that all the stacks share, and returns its folder.
func newProject(ctx context.Context, s measure.Setup) (string, error) {
	dir := filepath.Join(s.Dir, "work-infra")
	for _, step := range [][2]string{{s.Dir, "new work-infra"}, {dir, "add --facts-only " + types}} {
		cmd := exec.CommandContext(ctx, s.Purlin, strings.Fields(step[1])...)
		cmd.Dir, cmd.Env = step[0], environ(s)
		if _, err := measure.Time(cmd); err != nil {
			return "", err
		}
	}
	return dir, os.WriteFile(filepath.Join(dir, "main.go"), []byte(strings.Replace(program, "EACH", fmt.Sprint(each), 1)), 0o600)
}

func environ(s measure.Setup, more ...string) []string {
	return append(measure.Environ("GOOGLE_PROJECT=bench", "PURLIN_KEY_FILE="+filepath.Join(s.Dir, "key.txt"),
		"KUBECONFIG="+filepath.Join(s.Dir, "none")), more...)
}

// stack has an emulator of its own, which counts the calls since Purlin's latest command began.
type stack struct {
	measure.Setup
	dir, name     string
	server        *httptest.Server
	slow          atomic.Bool
	reads, writes atomic.Int64
}

func newStack(s measure.Setup, dir, name string) (*stack, error) {
	google, err := emulator.New(emulator.Options{})
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(config.Path(dir, name), []byte("config: {}\n"), 0o600); err != nil {
		return nil, err
	}
	st := &stack{Setup: s, dir: dir, name: name}
	st.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || strings.HasSuffix(r.URL.Path, ":getIamPolicy") {
			st.reads.Add(1)
		} else {
			st.writes.Add(1)
		}
		if st.slow.Load() {
			time.Sleep(latency)
		}
		google.ServeHTTP(w, r)
	}))
	return st, nil
}

func (st *stack) command(ctx context.Context, args string) *exec.Cmd {
	st.reads.Store(0)
	st.writes.Store(0)
	cmd := exec.CommandContext(ctx, st.Purlin, append(strings.Fields(args), "--stack", st.name)...)
	cmd.Dir, cmd.Env = st.dir, environ(st.Setup, "PURLIN_GOOGLE_ENDPOINT="+st.server.URL)
	return cmd
}

func (st *stack) purlin(ctx context.Context, args string) (measure.Usage, error) {
	return measure.Time(st.command(ctx, args))
}
