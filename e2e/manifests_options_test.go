package e2e

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

func TestTypedPatchOptions(t *testing.T) {
	t.Parallel()
	p := newProject(t, "typed", emulator.Options{}, "core/v1:ConfigMapPatch")
	p.useCluster("manifests-patches")
	const maps = "/api/v1/namespaces/manifests-patches/configmaps"
	status, reply := cluster.Do(t, "POST", maps,
		`{"metadata":{"name":"theirs"},"data":{"restore":"0","release":"0","keep":"0","provider":"0","old":"0"}}`)
	if status != 201 {
		t.Fatal(reply)
	}
	p.write("main.go", kubeProgram("typed", `patch := func(target, key string, opts ...purlin.Option) {
		// The options must hold though the metadata is an Output.
		metadata := purlin.Apply(purlin.String(target),
			func(name string) (metav1.ObjectMeta, error) { return metav1.ObjectMeta{Name: name}, nil })
		ok(corev1.NewConfigMapPatch(ctx, key, &corev1.ConfigMapPatchArgs{Metadata: metadata,
			Data: purlin.StringMap{key: purlin.String("1")}}, opts...))
	}
	forceful := ok(purlin.NewKubernetesProvider(ctx, "k",
		&purlin.KubernetesProviderArgs{Namespace: purlin.String("manifests-patches"), Force: purlin.Bool(true)}))
	patch("theirs", "provider", purlin.Provider(forceful))
	patch("theirs", "restore", kube.OnDelete(kube.Restore) /* force */)
	patch("theirs", "release", kube.Force(), kube.OnDelete(kube.Release))
	patch("theirs", "keep", kube.Force(), kube.OnDelete(kube.Keep))
	patch("theirs", "new", kube.Remove("data.old"))
	patch("missing", "made" /* create */)`))
	p.fails("preview").says("data.restore", "conflict")
	p.edit("/* force */", ", kube.Force()")
	p.fails("preview").says(`"manifests-patches/missing" does not exist`)
	p.edit("/* create */", ", kube.CreateIfMissing()")
	p.up(plan.Summary{Create: 6})
	has(t, served(t, maps+"/theirs"), "data", `{"keep":"1","new":"1","provider":"1","release":"1","restore":"1"}`,
		"metadata.annotations", "null")
	has(t, served(t, maps+"/missing"), "data", `{"made":"1"}`)
	p.does(plan.Summary{Delete: 6}, "destroy", "--yes")
	has(t, served(t, maps+"/theirs"), "data", `{"keep":"1","old":"0","provider":"0","restore":"0"}`)
}

func TestTypedWaitOptions(t *testing.T) {
	t.Parallel()
	p := newProject(t, "waits", emulator.Options{})
	p.useCluster("manifests-waits")
	// No kubelet runs, so a Deployment never becomes available.
	p.write("main.go", kubeProgram("waits", `deploy := func(name string, opts ...purlin.Option) {
		ok(kube.NewManifests(ctx, name,
			&kube.ManifestsArgs{Text: fmt.Sprintf("{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {selector: "+
			"{matchLabels: {a: %[1]s}}, template: {metadata: {labels: {a: %[1]s}}, "+
			"spec: {containers: [{name: c, image: none}]}}}}", name)}, opts...))
	}
	hasty := ok(purlin.NewKubernetesProvider(ctx, "k",
		&purlin.KubernetesProviderArgs{Namespace: purlin.String("manifests-waits"), SkipWait: purlin.Bool(true)}))
	deploy("provider", purlin.Provider(hasty))
	deploy("skip", kube.SkipWait())
	deploy("condition", kube.WaitForCondition("Available", "False"))
	deploy("field", kube.WaitForField("status.observedGeneration", "1"))
	_ = time.Second`))
	p.up(plan.Summary{Create: 4})
	has(t, served(t, "/apis/apps/v1/namespaces/manifests-waits/deployments/field"), "status.observedGeneration", "1")
	p.edit("_ = time.Second", `deploy("never", kube.WaitForField("status.readyReplicas", "7"), purlin.Timeout(3*time.Second))`)
	p.fails("up", "--yes").says(`"never/never"`, "status.readyReplicas")
	p.edit("kube.SkipWait()", "kube.CreateIfMissing()")
	p.fails("preview").says("kube.CreateIfMissing applies only to a patch", "Text:1")
}
