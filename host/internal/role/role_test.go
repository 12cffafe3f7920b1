package role

import (
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for want, paths := range map[string]string{
		Source: `tx.go latest.go testing/quick.go test_helpers.go ab-test.go src/contest.py src/Contest.java
			src/main/java/com/example/App.java src/main/java/io/test/Runner.java com/example/App.java spec/grammar.ts
			lib/sample.rb compiler/code_gen.go k8s/pods/list.go src/attestation.ts src/LIMIT.java`,
		Test: `tx_test.go tests/helpers.py test_tx.py conftest.py src/tests.rs src/tx.test.tsx src/tx.spec.js
			src/__tests__/tx.js spec/tx_spec.rb spec/support/db.rb src/test/java/com/example/Helper.java TxTest.java
			Store.Tests/Helper.cs TxTests.cs db/tx_test.cc tx_unittest.cc test-fs.c TxTest.php testdata/a.go
			benches/tx.rs examples/app/test_app.py`,
		Example: `examples/app/main.go example_test.go samples/Tx.cs demo/index.js Button.stories.tsx
			examples/app/src/main/java/App.java`,
		Generated: `vendor/a/a_test.go third_party/zlib/inflate.c api/tx.pb.go tx_pb2.py Form.Designer.cs
			src/__generated__/query.ts zz_generated.deepcopy.go`,
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := Of(path); got != want {
				t.Errorf("%s is %s, want %s", path, got, want)
			}
		}
	}
}
