package engine

import (
	"strings"
	"testing"
)

func TestNearMisses(t *testing.T) {
	for want, pairs := range map[bool]string{
		true: `tenant/tenants Tenants/tenants tennant/tenants tenatns/tenants policy/policies address/addresses ip/ips
			db_host/dbHost db-host/dbHost
			evn/env zon/zone rep1icas/replicas replcaCont/replicaCount countReplica/replicaCount tenants2/tenants A/a db_1/db1`,
		false: `a/b db1/db2 pool1Size/pool2Size zoneA/zoneB minReplicas/maxReplicas minSize/maxSize dbHost/dbPort id/ip dev/env db/db2
			readReplicas/replicas region/zone aws:region/region`,
	} {
		for pair := range strings.FieldsSeq(pairs) {
			a, b, _ := strings.Cut(pair, "/")
			if isNearMiss(a, b) != want || isNearMiss(b, a) != want {
				t.Errorf("%s: want %v", pair, want)
			}
		}
	}
}
