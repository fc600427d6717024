package catalog_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"runtime/metrics"
	"strconv"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

const moduleToLoad = "CATALOG_MODULE_TO_LOAD"

// mapped returns the memory that Go has taken from the system, which never shrinks.
func mapped() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// BenchmarkMemoryOfOneAPI reports how much more memory a fresh process takes at its
// peak to load one API, the index included, for the largest APIs and a small one.
func BenchmarkMemoryOfOneAPI(b *testing.B) {
	if module := os.Getenv(moduleToLoad); module != "" {
		before := mapped()
		if _, err := catalog.Load(schema.Google, module); err != nil {
			b.Fatal(err)
		}
		fmt.Fprint(os.Stderr, mapped()-before)
		return
	}
	for _, module := range []string{"compute/alpha", "aiplatform/v1beta1", "discoveryengine/v1alpha", "pubsub/v1"} {
		b.Run(module, func(b *testing.B) {
			var most float64
			for b.Loop() {
				var answer bytes.Buffer
				child := exec.Command(os.Args[0], "-test.run=^$", "-test.bench=MemoryOfOneAPI", "-test.benchtime=1x")
				child.Env, child.Stderr = append(os.Environ(), moduleToLoad+"="+module), &answer
				if err := child.Run(); err != nil {
					b.Fatal(err)
				}
				grown, err := strconv.ParseFloat(answer.String(), 64)
				if err != nil {
					b.Fatal(err)
				}
				most = max(most, grown/1e6)
			}
			if b.ReportMetric(most, "MB"); most > 20 {
				b.Errorf("loading %s takes %.1f MB, and the limit is 20", module, most)
			}
		})
	}
}
