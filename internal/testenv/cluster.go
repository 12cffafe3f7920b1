package testenv

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"testing"
)

// ClusterVariable is the environment variable with the HOST:PORT of an OpenSearch that tests may fill,
// such as one that .ci/opensearch has started.
const ClusterVariable = "ANOLE_TEST_OPENSEARCH"

// Cluster returns the address of a database in OpenSearch, which is deleted after the test.
// The same key gives the same database.
func Cluster(t testing.TB, key string) string {
	t.Helper()
	node := os.Getenv(ClusterVariable)
	if node == "" {
		Lacks(t, "%s names no OpenSearch", ClusterVariable)
	}
	name := fmt.Sprintf("test-%.8x", sha256.Sum256([]byte(key)))
	t.Cleanup(func() {
		req, err := http.NewRequest(http.MethodDelete, "http://"+node+"/"+name+".anole-*", nil)
		Must(t, err)
		resp, err := http.DefaultClient.Do(req)
		Must(t, err)
		Must(t, resp.Body.Close())
	})
	return "opensearch+http://" + node + "/" + name
}
