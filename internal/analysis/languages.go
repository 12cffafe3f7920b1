package analysis

import (
	"unicode"

	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
)

// languages lists every way to stem. Stop words are written folded: in lower case and without accents.
var languages = [...]Language{
	{
		name: "arabic", stem: arabic.Stem, script: &unicode.Arabic,
		prefixed: true,
		stop:     "في من على الى عن مع هذا هذه ذلك التي الذي ان او ما لا هو هي كان كيف هل",
	},
	{
		name: "danish", stem: danish.Stem, compounding: true,
		signs: []string{"æ", "ø", "å"},
		stop: "og i at det en den til er som pa de med af for ikke der var et har om vi jeg kan " +
			"hvad hvordan hvor fra eller skal ved efter blev nar ogsa",
	},
	{
		name: "dutch", stem: dutch.Stem, compounding: true,
		signs: []string{"ij", "ingen ", "heid "},
		stop: "de het een en van in is dat op te zijn voor met niet aan er om ook als bij of uit " +
			"naar wordt worden deze die ik je hoe wat waar kan",
	},
	{
		name: "english", stem: english.Stem,
		irregular: map[string]string{
			"added": "add", "adding": "add", "cry": "cri", "dry": "dri", "fly": "fli", "spy": "spi", "try": "tri",
		},
		stop: "a about am an and are as at be been being but by can could did do does for from had " +
			"has have he her his how i if in into is it its me my of on or our s she should so " +
			"such t than that the their them then there these they this those to was we were what" +
			" when where which who whom why will with would you your",
		common: "after again all also always any anyone anything back bad because before best better big both " +
			"come day days different doesn doing don done down each else even ever every everything few find " +
			"first get gets getting give go goes going good got great happen happened happening happens hello " +
			"here hey hi idea just kind know last let like little long look lot made make many may maybe mean " +
			"means might more most much must need never new next no not nothing now off oh ok okay old once " +
			"one only other out over people please put quite really right said same say see some someone " +
			"something still stuff sure take tell thank thanks thing things think time times today tomorrow " +
			"too try up us use used very want way ways well went while work works year years yes yesterday " +
			"yet",
	},
	{
		name: "finnish", stem: finnish.Stem, compounding: true,
		signs: []string{"ää", "yö", "ssä ", "inen ", "ssa "},
		stop: "ja on ei etta se han oli ovat kun mutta tai jos niin kuin myos joka tama sen ole voi" +
			" miten mika missa kanssa",
	},
	{
		name: "french", stem: french.Stem,
		signs: []string{"é", "è", "ê", "ç", "eur ", "eaux ", "eux "},
		stop: "le la les de des du un une et est en que qui dans pour pas sur au aux avec ce cette " +
			"ces il elle nous vous je sont par ne se ou comment quel quelle a l d qu " +
			"quand pourquoi combien quels quelles quoi mes notre nos votre vos leur peut faut etre avoir ont",
		endings: []string{"ees", "ées", "ee", "ée", "ite", "ité", "ites", "ités"},
	},
	{
		name: "german", stem: german.Stem, compounding: true,
		signs: []string{"ß", "ä", "ö", "ü", "ung ", "ungen ", "keit", "heit", "lich ", "isch"},
		stop: "der die das und ist nicht ein eine einen einem einer zu den dem des mit von auf fur " +
			"im in sich auch es sie wir ich werden wird wurde wurden sind oder aus bei wie was wo kann " +
			"wer wann warum welche welcher welches wenn dass als uns unser unsere unserer mein meine meinen " +
			"mich mir ihr ihre er zum zur vom beim nach uber bis ab um haben habe konnen muss mussen soll gibt",
	},
	{
		name: "hungarian", stem: hungarian.Stem, compounding: true,
		signs: []string{"ő", "ű", "sz"},
		stop: "a az es hogy nem egy is van volt meg de csak vagy mint ez azt kell lehet hogyan mi " +
			"hol ami amely",
	},
	{
		name: "irish", stem: irish.Stem,
		prefixed: true,
		stop:     "an na agus ar ag is ta bhi le go ni se si sa seo sin ach mar chun ata conas cad",
	},
	{
		name: "italian", stem: italian.Stem,
		signs: []string{"zion", "ità", "à ", "aggio", "ezza "},
		stop: "il lo la i gli le di del della dei delle che e un una per non con sono nel nella al " +
			"alla da in si come cosa dove questo questa anche piu l",
		endings: []string{"ita", "ità"},
	},
	{
		name: "norwegian", stem: norwegian.Stem, compounding: true,
		signs: []string{"æ", "ø", "å", "sjon"},
		stop: "og i a det en den til er som pa de med av for ikke var et har om vi jeg kan hva " +
			"hvordan hvor fra eller skal ved etter ble nar ogsa",
	},
	{
		name: "portuguese", stem: portuguese.Stem,
		signs: []string{"ã", "õ", "ê", "idade ", "agem "},
		stop: "o a os as de do da dos das que e um uma para nao com em no na nos nas por se ao mais" +
			" como onde qual sao foi voce seu sua",
		endings: []string{
			"coes", "ções", "cao", "ção", "avel", "ável", "ivel", "ível", "encia", "ência", "encias", "ências",
		},
	},
	{
		name: "romanian", stem: romanian.Stem,
		signs: []string{"ă", "ș", "ț"},
		stop: "si de la in cu pe un o este sunt nu care pentru din ca sa se mai sau ce cum unde " +
			"acest aceasta fost",
	},
	{
		name: "russian", stem: russian.Stem, script: &unicode.Cyrillic,
		stop: "и в во не что на я с со как а то все он она так но к у же вы за бы по от о из ли или" +
			" для это где",
	},
	{
		name: "spanish", stem: spanish.Stem,
		signs: []string{"ñ", "ió", "ía", "cion ", "ciones ", "idad ", "dades ", "miento", "ados ", "adas ", "dores "},
		stop: "el la los las de del que y o en un una es por con para no se su sus al lo como mas " +
			"pero este esta son donde cual cuando a mi " +
			"cuanto cuantos quien quienes puedo puede hay tengo nuestro nuestra",
		endings: []string{"acion", "ación", "ucion", "ución", "ia", "ía", "ias", "ías", "ian", "ían"},
	},
	{
		name: "swedish", stem: swedish.Stem, compounding: true,
		signs: []string{"å", "ä", "ö", "arna ", "erna "},
		stop: "och i att det en den till ar som pa de med av for inte var ett har om vi jag kan vad" +
			" hur fran eller ska vid efter nar ocksa",
	},
	{
		name: "tamil", stem: tamil.Stem, script: &unicode.Tamil,
		stop: "ஒரு மற்றும் இந்த அந்த இது அது என்று என்ன எப்படி",
	},
	{
		name: "turkish", stem: turkish.Stem,
		signs: []string{"ğ", "ş", "ı", "lar ", "ler "},
		stop: "ve bir bu da de icin ile olarak cok daha gibi ama veya ne nasil nerede mi olan her " +
			"kadar sonra degil",
	},
	{name: None},
}
