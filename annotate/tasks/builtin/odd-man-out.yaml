# The labels are the classes of odd_man_out.tsv.
# All of this is model-written, examples included. Have a native speaker check it.
format: 1
name: odd-man-out
title: Odd man out, original words or one replaced
question: Was a noun or a verb of this text replaced by another?
question_translations:
  sk: Bolo v tomto texte podstatné meno alebo sloveso nahradené iným?
  it: In questo testo un nome o un verbo è stato sostituito con un altro?
votes: 3
scale: nominal
rule: majority

fields:
  - name: text
    title: Text
    translations: {sk: Text, it: Testo}
    aliases: [sentence, tweet, veta, frase]

labels:
  - name: O
    title: Original words
    key: 1
    explanation: every word is the writer's own
    aliases: [original, untouched]
    translations:
      sk: {name: Pôvodné slová, explanation: všetky slová sú od autora}
      it: {name: Parole originali, explanation: ogni parola è di chi ha scritto il testo}
  - name: C
    title: One word replaced
    key: 2
    explanation: a noun or a verb does not belong here
    aliases: [changed, replaced]
    translations:
      sk: {name: Nahradené slovo, explanation: podstatné meno alebo sloveso sem nepatrí}
      it: {name: Parola sostituita, explanation: un nome o un verbo è fuori posto}

prompts:
  mcqa-en:
    language: en
    description: "In some of these texts a noun or a verb was replaced by another. Say in which.\n\n"
    template: "Text: {{text}}\nQuestion: Was a word replaced? Answer yes or no:"
    choices: {O: "no", C: "yes"}

manual:
  en:
    text: |
      You will see one short text. In about half of the texts, a program has replaced one noun by another noun,
      or one verb by another verb. Say whether this is one of them.

      ## How to decide

      1. Read the whole text, and work out what the writer wants to say.
      2. Look at each noun and verb. If one makes no sense beside the rest, it was replaced.

      ## Good to know

      - The new word usually fits the grammar, so go by the meaning.
      - The texts are noisy. Slang, typos, jokes and names that you do not know are the writer's own.
      - The texts are tokenised: spaces stand around punctuation and inside words such as "do n't". Ignore them.
      - One word is replaced at most, and never a mention, a hashtag or a link.
      - Some replacements cannot be seen. Give your best guess, and do not search for the text.
      - Work alone. Others label the same texts, and an honest disagreement is useful.
    examples:
      - fields: {text: "forgot my election and now I 'm soaked , thanks rain"}
        label: C
        reason: An election keeps nobody dry. The writer's noun was something like "umbrella".
      - fields: {text: "this playlist is fire , cant stop listning"}
        label: O
        reason: '"fire" is slang for very good, and the typos are the writer''s own.'
      - fields: {text: "just parked two cups of coffee and I 'm still sleepy"}
        label: C
        reason: The grammar is fine, but coffee is drunk and not parked.
      - fields: {text: "my cat has declared war on the curtains again #help"}
        label: O
        reason: It is a joke, and every word serves it.
  sk:
    text: |
      Uvidíte jeden krátky text. Asi v polovici textov program nahradil jedno podstatné meno iným podstatným
      menom alebo jedno sloveso iným slovesom. Určte, či je to jeden z nich.

      ## Ako sa rozhodnúť

      1. Prečítajte si celý text a ujasnite si, čo chcel autor povedať.
      2. Prejdite si podstatné mená a slovesá. Ak niektoré vedľa ostatných nedáva zmysel, bolo nahradené.

      ## Dobré vedieť

      - Nové slovo zvyčajne gramaticky sedí, preto sa riaďte významom.
      - Texty nie sú upravené. Slang, preklepy, vtipy a mená, ktoré nepoznáte, sú od autora.
      - Texty sú tokenizované: okolo interpunkcie sú medzery. Nevšímajte si ich.
      - Nahradené je najviac jedno slovo, a nikdy nie zmienka, hashtag ani odkaz.
      - Niektoré náhrady nevidno. Tipnite si a text nevyhľadávajte.
      - Pracujte samostatne. Tie isté texty hodnotia aj iní a úprimný nesúhlas je užitočný.
    examples:
      - fields: {text: "vonku leje a ja som si doma zabudla parlament , super"}
        label: C
        reason: Parlament pred dažďom nechráni. Pôvodne tam bolo niečo ako „dáždnik“.
      - fields: {text: "ten novy album je bomba , pocuvam ho cely den"}
        label: O
        reason: „Bomba“ je slang pre niečo výborné a diakritiku vynechal autor.
  it:
    text: |
      Vedrai un breve testo. In circa metà dei testi un programma ha sostituito un nome con un altro nome,
      o un verbo con un altro verbo. Indica se questo è uno di quelli.

      ## Come decidere

      1. Leggi tutto il testo e cerca di capire che cosa vuole dire chi lo ha scritto.
      2. Guarda ogni nome e ogni verbo. Se uno non ha senso accanto al resto, è stato sostituito.

      ## Da sapere

      - Di solito la nuova parola rispetta la grammatica, quindi basati sul significato.
      - I testi non sono corretti. Gergo, refusi, battute e nomi che non conosci sono di chi li ha scritti.
      - I testi sono tokenizzati: la punteggiatura è circondata da spazi. Ignorali.
      - È sostituita al massimo una parola, e mai una menzione, un hashtag o un link.
      - Alcune sostituzioni non si vedono. Scegli la risposta più probabile, senza cercare il testo in rete.
      - Lavora in autonomia. Altri valutano gli stessi testi, e un disaccordo sincero è utile.
    examples:
      - fields: {text: "ho parcheggiato due caffè e ho ancora sonno"}
        label: C
        reason: La grammatica è corretta, ma il caffè si beve e non si parcheggia.
      - fields: {text: "sto disco è una bomba , nn smetto di ascoltarlo"}
        label: O
        reason: «Bomba» in gergo vuol dire ottimo, e le abbreviazioni sono di chi ha scritto.
