package decode

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"
)

// Each text is one sentence, since the shortest files are the hardest.
var legacy = map[string][]string{
	"windows-1252": {"Le café est fermé à midi, près de l’église.", "Die Schlüssel müssen regelmäßig geändert werden.", "¿Cuándo se añadió la contraseña?",
		"It costs €5 – “a bargain”.", "café", "La porta è chiusa.", "Il est à Paris.", "A ação não está disponível.", "Nøglen skal udskiftes hvert år.", "Müller;Köln;25 °C"},
	"windows-1250": {"Klucze należy zmieniać co miesiąc, bo są ważne.", "Klíče je třeba měnit každý měsíc.", "A kulcsokat időről időre cserélni kell."},
	"iso-8859-2":   {"Klucze należy zmieniać co miesiąc, bo są ważne."},
	"windows-1254": {"Anahtarları her ay değiştirmek için şifre gerekir."},
	"windows-1257": {"Raktus reikia keisti kas mėnesį, kad būtų saugūs.", "Atslēgas jāmaina katru mēnesi."},
	"windows-1258": {"Câ\u0300n đô\u0309i khóa mô\u0303i tháng đê\u0309 đươ\u0323c an toàn."},
	"macintosh":    {"Le café est fermé à midi, près de la forêt."},
	"windows-1251": {"Ключи нужно менять каждый месяц.", "Ключі потрібно змінювати щомісяця.", "ВНИМАНИЕ: СМЕНИТЕ ПАРОЛЬ", "Привет, мир"},
	"koi8-r":       {"Ключи нужно менять каждый месяц.", "Привет, мир"},
	"ibm866":       {"Ключи нужно менять каждый месяц."},
	"windows-1253": {"Τα κλειδιά πρέπει να αλλάζουν κάθε μήνα."},
	"windows-1255": {"יש להחליף את המפתחות בכל חודש."},
	"windows-1256": {"يجب تغيير المفاتيح كل شهر."},
	"shift_jis":    {"鍵は毎月交換してください。", "名前,住所\n山田,東京"},
	"euc-jp":       {"鍵は毎月交換してください。"},
	"iso-2022-jp":  {"鍵は毎月交換してください。"},
	"gb18030":      {"密钥应该每个月更换一次。", "姓名,城市\n张三,北京"},
	"big5":         {"金鑰應該每個月更換一次。", "姓名,城市\n張三,台北"},
	"euc-kr":       {"키는 매달 교체해야 합니다.", "이름,도시\n김철수,서울"},
}

func TestLegacyEncodingsAreRecognised(t *testing.T) {
	for name, texts := range legacy {
		to, _ := htmlindex.Get(name)
		for _, text := range texts {
			text = strings.Repeat("Plain ASCII first.\n", 1000) + text
			data, err := to.NewEncoder().Bytes([]byte(text))
			if err != nil {
				t.Fatal(name, err)
			}
			if doc, err := Document(data, ""); doc.Text != text {
				t.Errorf("%s: got %q, %v", name, doc.Text[min(len(doc.Text), 19000):], err)
			}
		}
	}
}

func TestDoubtIsTold(t *testing.T) {
	for data, want := range map[string]string{"añadió más\n\x93quoted": "añadió más\n“quoted", "id\xf5r\xf5l": "idõrõl"} {
		if doc, err := Document([]byte(data), ""); doc.Text != want || len(doc.Warnings) != 1 {
			t.Errorf("got %+v, %v", doc, err)
		}
	}
}

func TestADeclarationCountsOnlyWithoutUnicode(t *testing.T) {
	for _, data := range []string{"\xa4", "€"} {
		if doc, err := Document([]byte(data), "iso-8859-15"); doc.Text != "€" {
			t.Errorf("got %+v, %v", doc, err)
		}
	}
}
