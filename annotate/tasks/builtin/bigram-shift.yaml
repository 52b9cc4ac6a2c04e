# The labels are the classes of bigram_shift.tsv.
# All of this is model-written, examples included. Have a native speaker check it.
format: 1
name: bigram-shift
title: Bigram shift, words in order or swapped
question: Were two neighbouring words of this text swapped?
question_translations:
  sk: Boli v tomto texte prehodené dve susedné slová?
  it: In questo testo sono state scambiate due parole vicine?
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
    title: Original order
    key: 1
    explanation: someone wrote the words in this order
    aliases: [original, untouched]
    translations:
      sk: {name: Pôvodné poradie, explanation: niekto napísal slová v tomto poradí}
      it: {name: Ordine originale, explanation: qualcuno ha scritto le parole in quest'ordine}
  - name: I
    title: Two words swapped
    key: 2
    explanation: two neighbouring words have changed places
    aliases: [inverted, swapped]
    translations:
      sk: {name: Prehodené slová, explanation: dve susedné slová si vymenili miesto}
      it: {name: Parole scambiate, explanation: due parole vicine si sono scambiate di posto}

prompts:
  mcqa-en:
    language: en
    description: "In some of these texts two neighbouring words were swapped. Say in which.\n\n"
    template: "Text: {{text}}\nQuestion: Were two words swapped? Answer yes or no:"
    choices: {O: "no", I: "yes"}

manual:
  en:
    text: |
      You will see one short text. In about half of the texts, a program has swapped two neighbouring words.
      Say whether this is one of them.

      ## How to decide

      1. Read the text, and notice where you stumble.
      2. Swap two neighbouring words there. If the text now reads naturally, they were swapped.

      ## Good to know

      - The texts are noisy. Slang, typos and missing words are the writer's own, and are not a swap.
      - The texts are tokenised: spaces stand around punctuation and inside words such as "do n't". Ignore them.
      - A text has one swap at most. Its first word and its punctuation never move.
      - Some swaps cannot be seen. Give your best guess, and do not search for the text.
      - Work alone. Others label the same texts, and an honest disagreement is useful.
    examples:
      - fields: {text: "missed the bus again , gonna be late work for"}
        label: I
        reason: Swap the last two words back, and it reads "late for work".
      - fields: {text: "cant beleive its monday already smh"}
        label: O
        reason: It has typos and slang, but every word is in its place.
      - fields: {text: "I do n't know who left door the open !"}
        label: I
        reason: '"door the" should be "the door". The spaces in "do n''t" and before "!" mean nothing.'
      - fields: {text: "new haircut , feeling great today #friday"}
        label: O
        reason: Words are left out, as often in a post, but no swap would make it read better.
  sk:
    text: |
      Uvidíte jeden krátky text. Asi v polovici textov program prehodil dve susedné slová.
      Určte, či je to jeden z nich.

      ## Ako sa rozhodnúť

      1. Prečítajte si text a všimnite si, kde sa zaseknete.
      2. Skúste na tom mieste vymeniť dve susedné slová. Ak text až teraz znie prirodzene, boli prehodené.

      ## Dobré vedieť

      - Texty nie sú upravené. Slang, preklepy a chýbajúce slová či diakritika sú od autora, nejde o prehodenie.
      - Texty sú tokenizované: okolo interpunkcie sú medzery. Nevšímajte si ich.
      - V texte je najviac jedno prehodenie. Prvé slovo a interpunkcia zostávajú vždy na mieste.
      - Slovosled je voľný, a tak niektoré prehodenia nevidno. Tipnite si a text nevyhľadávajte.
      - Pracujte samostatne. Tie isté texty hodnotia aj iní a úprimný nesúhlas je užitočný.
    examples:
      - fields: {text: "zase mi ušiel autobus , prídem neskoro práce do"}
        label: I
        reason: Keď posledné dve slová vymeníte späť, vznikne „do práce“.
      - fields: {text: "nechapem ze uz je zase pondelok"}
        label: O
        reason: Chýba diakritika aj čiarka, ale každé slovo je na svojom mieste.
  it:
    text: |
      Vedrai un breve testo. In circa metà dei testi un programma ha scambiato due parole vicine.
      Indica se questo è uno di quelli.

      ## Come decidere

      1. Leggi il testo e nota dove inciampi.
      2. Prova a scambiare due parole vicine in quel punto. Se solo ora il testo suona naturale, erano scambiate.

      ## Da sapere

      - I testi non sono corretti. Gergo, refusi e parole mancanti sono di chi li ha scritti, e non sono scambi.
      - I testi sono tokenizzati: la punteggiatura è circondata da spazi. Ignorali.
      - Un testo ha al massimo uno scambio. La prima parola e la punteggiatura non si spostano mai.
      - Alcuni scambi non si vedono. Scegli la risposta più probabile, senza cercare il testo in rete.
      - Lavora in autonomia. Altri valutano gli stessi testi, e un disaccordo sincero è utile.
    examples:
      - fields: {text: "ho perso di nuovo treno il , arrivo tardi"}
        label: I
        reason: Scambiando di nuovo le due parole si legge «il treno».
      - fields: {text: "nn ci credo ke è già lunedì"}
        label: O
        reason: Ci sono abbreviazioni, ma ogni parola è al suo posto.
