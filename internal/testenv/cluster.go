package testenv

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"testing"
)

// ClusterVariable has the HOST:PORT of an OpenSearch that tests may fill, such as one from .ci/opensearch.
const ClusterVariable = "ANOLE_TEST_OPENSEARCH"

// Cluster returns the address of a database that is the same for the same key, and is deleted after the test.
func Cluster(t testing.TB, key string) string {
	t.Helper()
	node := os.Getenv(ClusterVariable)
	if node == "" {
		Lacks(t, "%s names no OpenSearch", ClusterVariable)
	}
	name := fmt.Sprintf("test-%.8x", sha256.Sum256([]byte(key)))
	t.Cleanup(func() {
		req, _ := http.NewRequest(http.MethodDelete, "http://"+node+"/"+name+".anole-*", nil)
		resp, err := http.DefaultClient.Do(req)
		Must(t, err)
		Must(t, resp.Body.Close())
	})
	return "opensearch+http://" + node + "/" + name
}
