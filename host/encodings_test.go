package host_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/anole/anole/host"
)

// The texts are short, since the shortest files are the hardest.
var legacyTexts = map[string][]string{
	"windows-1252": {"Le café est fermé à midi, près de l’église.",
		"Die Schlüssel müssen regelmäßig geändert werden.",
		"¿Cuándo se añadió la contraseña?",
		"It costs €5 – “a bargain”.", "café", "La porta è chiusa.", "Il est à Paris.",
		"A ação não está disponível.", "Nøglen skal udskiftes hvert år.",
		"Müller;Köln;25 °C"},
	"windows-1250": {"Klucze należy zmieniać co miesiąc, bo są ważne. Jeśli coś się stanie, zgłoś błąd.",
		"Klíče je třeba měnit každý měsíc."},
	"iso-8859-2":   {"Klucze należy zmieniać co miesiąc, bo są ważne."},
	"windows-1254": {"Anahtarları her ay değiştirmek için şifre gerekir."},
	"windows-1257": {"Raktus reikia keisti kas mėnesį, kad būtų saugūs.", "Atslēgas jāmaina katru mēnesi."},
	"windows-1258": {"Câ\u0300n đô\u0309i khóa mô\u0303i tháng đê\u0309 đươ\u0323c an toàn."},
	"windows-1251": {"Ключи нужно менять каждый месяц.", "Ключі потрібно змінювати щомісяця.",
		"ВНИМАНИЕ: СМЕНИТЕ ПАРОЛЬ", "Привет, мир"},
	"koi8-r":       {"Ключи нужно менять каждый месяц.", "Привет, мир"},
	"ibm866":       {"Ключи нужно менять каждый месяц."},
	"windows-1253": {"Τα κλειδιά πρέπει να αλλάζουν κάθε μήνα."},
	"windows-1255": {"יש להחליף את המפתחות בכל חודש."},
	"windows-1256": {"يجب تغيير المفاتيح كل شهر."},
	"shift_jis":    {"鍵は毎月交換してください。", "名前,住所\n山田,東京"},
	"euc-jp":       {"鍵は毎月交換してください。"},
	"gb18030":      {"密钥应该每个月更换一次。", "姓名,城市\n张三,北京"},
	"big5":         {"金鑰應該每個月更換一次。", "姓名,城市\n張三,台北"},
	"euc-kr":       {"키는 매달 교체해야 합니다.", "이름,도시\n김철수,서울"},
}

func encoded(t *testing.T, name, text string) string {
	to, err := htmlindex.Get(name)
	must(t, err)
	data, err := to.NewEncoder().String(text)
	must(t, err)
	return data
}

func TestLegacyEncodingsAreGuessed(t *testing.T) {
	files, want := map[string]string{}, map[string]string{}
	for name, texts := range legacyTexts {
		for i, text := range texts {
			file := fmt.Sprintf("%s-%d.txt", name, i)
			want[file] = "Plain ASCII first.\n" + text
			files[file] = encoded(t, name, want[file])
		}
	}
	k := newKB(t, files)
	wantWarning(t, k.ingest(hashed, ".").Warnings, "shift_jis-0.txt: it is not Unicode, and was read as Shift_JIS")
	for file, text := range want {
		if got := k.read(file).Text; got != text {
			t.Errorf("%s reads as %q, want %q", file, got, text)
		}
	}
}

func TestConvertedTextKeepsItsLoaderAndItsLines(t *testing.T) {
	const sentence = "Ключи нужно менять каждый месяц"
	files := map[string]string{
		"a.md":   "\r\n\r\n# Заголовок\r\n" + sentence,
		"b.py":   "\n\ndef rotate():\n    # " + sentence + "\n    pass",
		"c.csv":  "имя;заметка\n" + strings.Repeat("\n", 3) + "один;" + sentence,
		"d.json": "{\n\"a\": \"" + sentence + "\"}",
		"e.xls":  "<html><body><h1>Заголовок</h1><p>" + sentence,
	}
	plain := newKB(t, files)
	plain.ingest(hashed, ".")
	for name, text := range files {
		files[name] = encoded(t, "windows-1251", text)
	}
	legacy := newKB(t, files)
	legacy.ingest(hashed, ".")

	hits := func(k *kb) (all []string) {
		for _, hit := range k.search(host.SearchRequest{Query: "месяц", Mode: "fulltext", TopK: 10}).Results {
			all = append(all, fmt.Sprint(hit.Citation, hit.Headings, hit.Text))
		}
		return all
	}
	got, want := hits(legacy), hits(plain)
	if len(got) != len(files) || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASettingOverrulesTheGuess(t *testing.T) {
	const text = "Le café est fermé à midi."
	k := newKB(t, map[string]string{"old.txt": encoded(t, "macintosh", text), "new.txt": text})
	k.ingest(hashed, ".")
	if k.read("old.txt").Text == text {
		t.Fatal("the guess is right, so the setting is not tested")
	}
	reply := k.ingest(settings{"loaders.text.encoding": "macintosh"}, ".")
	if k.read("old.txt").Text != text || k.read("new.txt").Text != text || len(reply.Warnings) > 0 {
		t.Errorf("got %q and %q, with %q", k.read("old.txt").Text, k.read("new.txt").Text, reply.Warnings)
	}
}
