# The Italian prompts are WiC-ITA's own: keep them to the character, misspelling included.
# The rest is model-written. Have a native speaker check it.
format: 1
name: wic
title: Word in Context, same or different meaning
question: In the two sentences, the marked word has…
question_translations:
  sk: Označené slovo má v týchto dvoch vetách…
  it: Nelle due frasi, la parola evidenziata ha…
votes: 3
scale: nominal
rule: majority

fields:
  - name: lemma
    title: Word
    translations: {sk: Slovo, it: Parola}
    aliases: [target, target_word, lema, slovo, parola]
  - name: sentence1
    title: Sentence 1
    translations: {sk: Veta 1, it: Frase 1}
    aliases: [sent1, text1, context1, veta1, frase1]
    target: {start: start1, end: end1, word: lemma}
  - name: sentence2
    title: Sentence 2
    translations: {sk: Veta 2, it: Frase 2}
    aliases: [sent2, text2, context2, veta2, frase2]
    target: {start: start2, end: end2, word: lemma}

labels:
  - name: 0
    title: Different meaning
    key: 1
    explanation: a dictionary would list two senses
    aliases: [different, "false", f, "no", diverso, differente]
    translations:
      sk: {name: Iný význam, explanation: slovník by uviedol dva významy}
      it: {name: Significato diverso, explanation: un dizionario darebbe due accezioni}
  - name: 1
    title: Same meaning
    key: 2
    explanation: one definition fits both
    aliases: [same, "true", t, "yes", sì, stesso, uguale]
    translations:
      sk: {name: Rovnaký význam, explanation: obom vyhovuje jedna definícia}
      it: {name: Stesso significato, explanation: una definizione vale per entrambe}

export:
  lemma: lemma
  sentence1: sentence1
  sentence2: sentence2
  start1: start1
  end1: end1
  start2: start2
  end2: end2
  label: label

prompts:
  cloze-en:
    language: en
    description: &english "Given two sentences that share a word, say whether that word has the same meaning in both.\n\n"
    template: "Sentence 1: {{sentence1}}\nSentence 2: {{sentence2}}\nIn these two sentences, the word '{{lemma}}' has"
    choices: {0: a different meaning, 1: the same meaning}
    rule: perplexity
  mcqa-en:
    language: en
    description: *english
    template: "Sentence 1: {{sentence1}}\nSentence 2: {{sentence2}}\nQuestion: Does the word '{{lemma}}' have the same meaning in both sentences? Answer yes or no:"
    choices: {0: "no", 1: "yes"}
    rule: perplexity
  cloze-it:
    language: it
    description: &italian "Date due frasi, che contengono un lemma in comune, indica se tale lemma ha o meno lo stesso significato in entrambe le frasi.\n\n"
    template: "Frase 1: {{sentence1}}\nFrase 2: {{sentence2}}\nLa parola '{{lemma}}' nelle due frasi precedenti ha"
    choices: {0: un significato differente, 1: lo stesso significato}
    rule: perplexity
  mcqa-it:
    language: it
    description: *italian
    template: "Frase 1: {{sentence1}}\nFrase 2: {{sentence2}}\nDomanda:La parola '{{lemma}}' nelle due frasi precedenti ha lo stesso signicato? Rispondi sì o no:"
    choices: {0: "no", 1: sì}
    rule: perplexity

manual:
  en:
    text: |
      You will see one word marked in two sentences. Say whether it means the same in both.

      ## How to decide

      1. Read the first sentence, and put the marked word's meaning into words of your own.
      2. Try those words in the second sentence. If they fit, the meaning is the same.

      ## Good to know

      - Judge the marked word alone, even if it occurs again in the sentence.
      - Another ending or tense does not change the meaning, and nor does another topic.
      - Work alone. Others label the same pairs, and an honest disagreement is useful.
    examples:
      - fields: {lemma: spring, sentence1: "The garden is loveliest in [[spring]].", sentence2: "A [[spring]] in the sofa has broken."}
        label: 0
        reason: One is a season, and the other a coil of metal.
      - fields: {lemma: carry, sentence1: "She [[carried]] the box upstairs.", sentence2: "Ants [[carry]] leaves to their nest."}
        label: 1
        reason: Both mean to hold something and take it along. Tense and topic do not matter.
  it:
    text: |
      Vedrai una parola evidenziata in due frasi. Indica se ha lo stesso significato in entrambe.

      ## Come decidere

      1. Leggi la prima frase e spiega con parole tue che cosa significa la parola evidenziata.
      2. Prova la tua spiegazione nella seconda frase. Se funziona, il significato è lo stesso.

      ## Da sapere

      - Giudica solo la parola evidenziata, anche se compare di nuovo nella frase.
      - Una desinenza, un tempo verbale o un argomento diversi non cambiano il significato.
      - Lavora in autonomia. Altri valutano le stesse coppie, e un disaccordo sincero è utile.
    examples:
      - fields: {lemma: piano, sentence1: "Abitiamo al terzo [[piano]].", sentence2: "Il [[piano]] di fuga non ha funzionato."}
        label: 0
        reason: Nella prima frase è un livello dell'edificio, nella seconda un progetto.
      - fields: {lemma: aprire, sentence1: "Ha [[aperto]] la finestra.", sentence2: "Puoi [[aprire]] il cassetto?"}
        label: 1
        reason: In entrambe significa fare in modo che qualcosa non sia più chiuso. Il tempo verbale non conta.
