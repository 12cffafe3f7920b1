package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A crate is a published package that holds C sources. Only those are used, and none of its Rust.
type crate struct {
	name, version, sha256 string
	// grammars maps the name of each of its grammars to the folder with parser.c and perhaps scanner.c.
	grammars map[string]string
}

const library = "tree-sitter"

var crates = []crate{
	{library, "0.27.3", "8221f172d73e6d0f86fda99359d832340b3d96fa9e7a16893dd3dba485621efc", nil},
	{"tree-sitter-c", "0.24.2", "a9b2eb57a55fed6b00812912e730b7a275cf4fe98bfd6a5d76263d4438371728",
		map[string]string{"c": "src"}},
	{"tree-sitter-c-sharp", "0.25.0", "21693507657ac083a43a7b00452521eef1760a54dbde80d9b1567367daa5257d",
		map[string]string{"c_sharp": "src"}},
	{"tree-sitter-cpp", "0.23.4", "df2196ea9d47b4ab4a31b9297eaa5a5d19a0b121dceb9f118f6790ad0ab94743",
		map[string]string{"cpp": "src"}},
	{"tree-sitter-go", "0.25.0", "c8560a4d2f835cc0d4d2c2e03cbd0dde2f6114b43bc491164238d333e28b16ea",
		map[string]string{"go": "src"}},
	{"tree-sitter-java", "0.23.5", "0aa6cbcdc8c679b214e616fd3300da67da0e492e066df01bcf5a5921a71e90d6",
		map[string]string{"java": "src"}},
	{"tree-sitter-javascript", "0.25.0", "68204f2abc0627a90bdf06e605f5c470aa26fdcb2081ea553a04bdad756693f5",
		map[string]string{"javascript": "src"}},
	{"tree-sitter-php", "0.25.2", "5be68f5b75fc311f7bef753d164d7bb891e5b63cb036c27899ca86c1d0a57c0a",
		map[string]string{"php": "php/src"}},
	{"tree-sitter-python", "0.25.0", "6bf85fd39652e740bf60f46f4cda9492c3a9ad75880575bf14960f775cb74a1c",
		map[string]string{"python": "src"}},
	{"tree-sitter-ruby", "0.23.1", "be0484ea4ef6bb9c575b4fdabde7e31340a8d2dbc7d52b321ac83da703249f95",
		map[string]string{"ruby": "src"}},
	{"tree-sitter-rust", "0.24.2", "439e577dbe07423ec2582ac62c7531120dbfccfa6e5f92406f93dd271a120e45",
		map[string]string{"rust": "src"}},
	{"tree-sitter-typescript", "0.23.2", "6c5f76ed8d947a75cc446d5fccd8b602ebf0cde64ccf2ffa434d873d7a575eff",
		map[string]string{"typescript": "typescript/src", "tsx": "tsx/src"}},
}

// fetch has cargo download the crates, checks them against their pinned sums, and returns their folders by name.
func fetch(work string) (map[string]string, error) {
	manifest := "[package]\nname = \"grammars\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[dependencies]\n"
	for _, c := range crates {
		manifest += fmt.Sprintf("%s = \"=%s\"\n", c.name, c.version)
	}
	if err := os.WriteFile(filepath.Join(work, "Cargo.toml"), []byte(manifest), 0o644); err != nil {
		return nil, err
	}
	listing, err := run(work, "cargo", "metadata", "--quiet", "--format-version=1")
	if err != nil {
		return nil, err
	}
	lock, err := os.ReadFile(filepath.Join(work, "Cargo.lock"))
	if err != nil {
		return nil, err
	}
	for _, c := range crates {
		if !strings.Contains(string(lock), c.sha256) {
			return nil, fmt.Errorf("the crate %s %s does not have the SHA-256 in crates.go", c.name, c.version)
		}
	}

	var metadata struct {
		Packages []struct {
			Name     string
			Manifest string `json:"manifest_path"`
		}
	}
	if err := json.Unmarshal(listing, &metadata); err != nil {
		return nil, fmt.Errorf("read the output of cargo metadata: %w", err)
	}
	folders := map[string]string{}
	for _, p := range metadata.Packages {
		folders[p.Name] = filepath.Dir(p.Manifest)
	}
	return folders, nil
}
