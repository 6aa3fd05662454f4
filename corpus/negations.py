"""Words of negation, by language.

Before the bar stand words that nearly always negate. After it stand those that can render a negation but need none
on the other side; a star stands for any ending. Languages that negate by a suffix are left out.
"""

NEGATIONS = {
    "af": "nie geen nooit niks niemand nêrens | sonder on*",
    "ar": "لا لم لن ليس ليست ولا ولم ولن ليسوا | غير عدم دون بدون ما ألا فلا فلم فلن بلا وليس وليست وعدم لست",
    "be": "не няма ніколі нічога ніхто | без ні не*",
    "bg": "не няма нямаше нямат нямаме нямам никога нищо никой | без нито не* лип*",
    "bs": "ne nije nisu nema nisam nismo neće nemaju nikad nikada ništa niko | bez ni niti ne* nis*",
    "ca": "no mai cap ningú tampoc res | ni sense in* im* des*",
    "cs": "ne není nejsou nelze nikdy nic nikdo žádný žádná žádné nikoli nikoliv | bez ani aniž ne* žád*",
    "da": "ikke ingen intet aldrig hverken nej | uden næppe ej u* mang*",
    "de": "nicht kein keine keinen keinem keiner keines keins keinerlei keineswegs keinesfalls nie niemals nichts "
    "niemand niemanden niemandem nirgends nirgendwo weder nein | ohne kaum un* nich* fehl* mang* wenig* erst nur "
    "statt anstatt ausg* verb* verh* verm* außer "
    "spät* früh* höch* mind* zwei* sich*",
    "el": "δεν δε μην μη όχι ούτε κανένα κανένας καμία καμιά κανείς τίποτα τίποτε ποτέ ουδόλως | χωρίς άνευ αν* "
    "αδ* απα* έλλε* ελλ* ουδ* κανε* καμ* καθόλου μόνο",
    "en": "not no never cannot t none nothing nobody neither nor nowhere | non without hardly barely scarcely un* "
    "in* im* ir* il* dis* fail* lack* abse* little few yet only rather instead refu* prev* avoid far "
    "other exe* exc* free least most stop* deny deni* proh*",
    "es": "no nunca jamás nada nadie ningún ninguna ninguno tampoco | ni sin in* im* des* falt* care* poco",
    "et": "ei pole mitte ega ära ärge polnud poleks | ilma puud* eba* mit*",
    "fi": "ei eivät en emme et ette eikä eivätkä enkä emmekä ettei etteivät etten ettemme älä älkää eikö ellei "
    "elleivät jollei | ilman epä* ei* emme* ette* elle* joll* miks* mikään mitään koskaan puut* älk* vasta vain",
    "fr": "pas jamais aucun aucune rien nul nulle nullement | ne n ni non sans guère personne in* im* ir* manq* peu "
    "tard plus sauf seul* loin doute abst* igno* évit*",
    "he": "לא אין אינו אינה אינם שלא ולא | ללא בלי אי אל בלתי אינ* שאי* ואי* כשל*",
    "hi": "नहीं न मत | ना बिना गैर अन* अस*",
    "hr": "ne nije nisu nema nisam nismo neće nemaju nikad nikada ništa nitko | bez ni niti ne* nis*",
    "hu": "nem ne sem nincs nincsenek soha sincs semmi senki | se nélk* sem* soh* sen* ninc* hián* nem* ne*",
    "id": "tidak bukan tak belum jangan bukanlah tidaklah | tanpa tiada non kurang keti*",
    "it": "non mai nessun nessuno nessuna niente nulla né neanche nemmeno neppure no | senza in* im* ir* dis* manc* "
    "poco solo",
    "lt": "ne nėra niekada nieko niekas | be nei ne*",
    "lv": "ne nav nē nekad nekas neviens | bez ne*",
    "mk": "не нема никогаш ништо никој | без ниту не*",
    "ms": "tidak bukan tak belum jangan | tanpa tiada kurang",
    "nb": "ikke ingen intet aldri ingenting verken nei | uten neppe u* mang*",
    "nl": "niet geen nooit niets niemand nergens noch geenszins nee | zonder nauwelijks on* pas slechts",
    "no": "ikke ikkje ingen intet aldri ingenting verken nei | uten neppe u* mang*",
    "pl": "nie nigdy nic nikt żaden żadna żadne żadnych żadnego żadnej | ani bez* nie* brak* żad* nik* nic* dopiero "
    "naj* zaka*",
    "pt": "não nunca jamais nada ninguém nenhum nenhuma | nem sem in* im* des* falt* pouco",
    "ro": "nu niciodată nimic nimeni niciun nicio | nici fără n ne* in* im* lips*",
    "ru": "не нет никогда ничего никто нельзя | ни без* бес* не* ник* отсу*",
    "sk": "nie nikdy nič nikto nemožno žiadny žiadna žiadne | bez ani ne* žiad*",
    "sl": "ne ni niso nima nisem nismo nimajo nikoli nič nihče | brez niti ne* ni* nobe*",
    "sr": "ne nije nisu nema neće nikad ništa не није нису нема неће никад ништа | bez ni ne* nis* без ни не* нис*",
    "sv": "inte ingen inget inga aldrig ingenting ej varken nej | utan knappast icke o* sakn*",
    "uk": "не немає ніколи нічого ніхто | ні без* не* жод* відс*",
    "vi": "không chưa chẳng đừng | vô bất phi thiếu",
    "zh": "| 不 没 沒 未 无 無 非 否 勿 别 別 莫 难 難",
}

# In these a negation is only a hint: "un pas" is a step, and "no doubt" is certainly.
IDIOMS = (
    "no doubt, no later, none the, not least, not exceeding, nothing but, "
    "un pas, le pas, ce pas, des pas, premier pas, grand pas, pas sans, sans aucun, sans aucune, sans jamais, "
    "sans rien, rien qu, que jamais, nicht zuletzt, nichts anderes, nie później"
)
