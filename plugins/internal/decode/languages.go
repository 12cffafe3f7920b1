package decode

type script int

const (
	latin script = iota
	alphabetic
	ideographic
)

// finalLetters occur only at the end of a word.
const finalLetters = "ςךםןףץة"

// A language is the characters that it has beyond ASCII, about in the order of
// their frequency. For Chinese, Japanese and Korean it is only the commonest.
var (
	western = []string{
		"éàèêçôùîâûïëœü", "üäößé", "óíáéñúüºª", "ãçéáíõóêúâàôºª", "àèùòìé", "åøæé", "äåöé", "éëïèöüá", "óéàíèçòúïü", "áéúóíöæðýþ",
	}
	central  = []string{"łęążóśćńź", "íáěéžýřčšůúňťď", "áíýčžéšúľťôňóďäĺŕ", "éáöóőüíúű", "čšžćđ", "ăîşţâ"}
	cyrillic = []string{"оеаинтсрвлкмдпуяыьзбгчйхжшюцщэфъё", "оаниівтерскдулмпязбьгчхцйжюшїєщфґ", "аоеитнрсвдклпмзјъуягбчцшжхщњљћфђџ"}
	japan    = []string{"のにたいはをとるがしでてなかっれらもうすりこだまさきめくあけどんえよつやそわちみせろばおじべずげほへびむごねぶぐぎひょづざふゃぞゆぜぬぼぱぷゅ" +
		"ーンスルトイラリクッドタシアフロレカジプマコテメムグバデキブサニオナチセウビィュャョェァパミズネダエモポハピベボケソワガツホザノゴペギゲ" +
		"日一人年大十二本中長出三時行見月分後前生五間上東四今金九入学高円子外八六下来気小七山話女北午百書先名川千水半男西電校語土木聞食車何南万毎白天母火右読友左休父雨会社者事自業発国地方新場員立開手力問代明動京目通言理体田主題意不作用度強公持野以思家世多正安院心界教文元重近考画海売知道集別物使品計特私始朝運終台広住真有口少町料工建空急止送切転研足究楽起着店病質待試族銀早映親験英医仕去味写字答夜音注帰古歌買悪図週室歩風紙黒花春赤青館屋色走秋夏習駅洋旅服夕借曜飲肉貸堂鳥飯勉冬昼茶弟牛魚兄犬妹姉漢定部合内対情報"}
	sharedHan   = "的一是不了在人有我他中大上到以和地也子出道要就下得可你年生自那能着去之家用作成方多然都同面起看定天分好小部其些主理心她本前但因只想日意力它把十民第公此已工使情明性知全三又正外高由很最重物手向文相被利二等新己制身果加西月合回特代信表化老世位次度任常先海通教原立及比水名真走各入口平活更打女四神何安少才反受目太量再感建做接必件市直命山金指克保至形式北京每密服器安文件需格名城"
	simplified  = []string{sharedHan + "这个们来为国说时会对里后过发如事行所经么于法学还进样现当没动从实军者无与长机关点业将两间问战头体应产话内给门东声员论处义几认条系气题尔别变总电数报结务场计管期资许统区队请换据网络设开车书钥户价"}
	traditional = []string{sharedHan + "這個們來為國說時會對裡後過發如事行所經麼於法學還進樣現當沒動從實軍者無與長機關點業將兩間問戰頭體應產話內給門東聲員論處義幾認條系氣題爾別變總電數報結務場計管期資許統區隊請換據網路設開車書鑰戶價台臺灣"}
	korea       = []string{"이다의는에을를하가고지한로기은사서리도자어대인시수그나정있아적일해들으부것제보상전라게만주구과국장요니면성스여소했동원화없내우위경문마신조되었계거개연세비무미학생회모와중공실관러할용유오야때된방치터간습합물안발말통드선교분음년체저업트름입까민재명행법키호번울"}
)

// candidates are named as the WHATWG Encoding Standard names them. A prior
// settles ties in favour of the commoner encoding.
var candidates = []struct {
	name      string
	script    script
	prior     float64
	languages []string
}{
	{"windows-1252", latin, 0.6, western},
	{"windows-1250", latin, 0.1, central},
	{"iso-8859-2", latin, 0, central},
	{"windows-1254", latin, 0, []string{"ıüşçğöâî"}},
	{"windows-1257", latin, 0, []string{"ėšųįžūąčę", "āīēšūņļžķģč", "äõüöšž"}},
	{"windows-1258", latin, -1, []string{"\u0301\u0323àđ\u0300\u0309ôêươáâ\u0303íóúăùé"}},
	{"macintosh", latin, -1, western},
	{"windows-1251", alphabetic, 0.3, cyrillic},
	{"koi8-u", alphabetic, 0, cyrillic},
	{"ibm866", alphabetic, -1, cyrillic},
	{"windows-1253", alphabetic, 0, []string{"αοτεινρσπκμυςληάίόέδγήωύχθφώβξζψϊϋΐ"}},
	{"windows-1255", alphabetic, 0, []string{"יוהלארמבתשנעםדחקפכסןגצטזךףץ"}},
	{"windows-1256", alphabetic, 0, []string{"اليمونرتبةعدسفهكقأحجشطصإىخثزضذغئآءظؤکپچگژ"}},
	{"shift_jis", ideographic, 0, japan},
	{"euc-jp", ideographic, -0.5, japan},
	{"gb18030", ideographic, 0.2, append(simplified, traditional...)},
	{"big5", ideographic, 0, traditional},
	{"euc-kr", ideographic, 0, korea},
}
