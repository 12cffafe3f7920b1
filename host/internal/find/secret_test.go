package find

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestSecretNames(t *testing.T) {
	secrets := `secret.yaml|prod-secrets.yaml|secrets.prod.yml|Secrets-Staging.JSON|credentials.yml|credentials.csv|` +
		`credentials (1).csv|credentials|accessKeys.csv|deploy_accessKeys.csv|serviceAccountKey.json|token.json|` +
		`kubeconfig.yaml|kubeconfig|api_keys.toml|apikey.txt|Chrome Passwords.csv|passwords.txt|prod.env|rootkey.csv|` +
		`secrets-eu.yaml|secret-us-east-1.yaml|credentials_acme.json|tokens.json|` +
		`prod.env.bak|secrets.yaml~|app.env.local|a.tfstate.1700000000.backup|vault.token|passwords.dat|htpasswd`
	for name := range strings.SplitSeq(secrets, "|") {
		if !isSecretName(name) {
			t.Errorf("%s is not taken for a secret", name)
		}
	}
	others := `secrets.md|token.go|credentials.py|password-policy.yaml|secret-santa.csv|tokenizer.json|secrets.go|` +
		`design-tokens.json|trade secrets.txt|secretary.csv|keys.json|keyboard.json|secrets.html|test.json|` +
		`secrets-manager.yaml|credentials.schema.json|secrets of the sea.txt|credentials.7|notes.md.bak`
	for name := range strings.SplitSeq(others, "|") {
		if isSecretName(name) {
			t.Errorf("%s is taken for a secret", name)
		}
	}
}

func TestPrivateKeysInText(t *testing.T) {
	der, err := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	if err != nil {
		t.Fatal(err)
	}
	armour := func(kind string, headers map[string]string) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Headers: headers, Bytes: der}))
	}
	key := armour("PRIVATE KEY", nil)
	quoted, _ := json.Marshal(map[string]string{"private_key": key})
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(key)
	body := strings.Split(armour("PRIVATE KEY", nil), "\n")[1]
	const header = "-----BEGIN PRIVATE KEY-----"
	for text, want := range map[string]bool{
		"- " + header + "\n- " + body:                                                 true,
		"1. " + header + "\n2. " + body:                                               true,
		"~~" + header + "~~\n\n~~" + body + "~~":                                      true,
		"| 1 | " + header + " |\n| 2 | " + body + " |":                                true,
		header + "\n" + body[:52] + "\n" + body[:52]:                                  true,
		"—–BEGIN PRIVATE KEY—–\n" + body:                                              true,
		"My key:\nPuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 1\n" + body[:48]: true,

		header + "\n" + body[:52] + "...\n" + body[:52]:                  false,
		"Header: " + header + " | Checksum: " + strings.Repeat("9f", 32): false,
		"The field Private-Lines: 1 gives the number of lines.":          false,

		"PuTTY-User-Key-File-3: ssh-rsa":      true,
		key:                                   true,
		string(quoted):                        true,
		wide:                                  true,
		strings.ReplaceAll(key, "\n", "\r\n"): true,
		"tls: |\n  " + strings.ReplaceAll(key, "\n", "\n  "):                     true,
		armour("RSA PRIVATE KEY", map[string]string{"Proc-Type": "4,ENCRYPTED"}): true,
		armour("PGP PRIVATE KEY BLOCK", nil):                                     true,

		armour("PUBLIC KEY", nil):                     false,
		"It starts with -----BEGIN PRIVATE KEY-----.": false,
		key[:40] + "...\n-----END PRIVATE KEY-----":   false,
	} {
		if HoldsPrivateKey([]byte(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
