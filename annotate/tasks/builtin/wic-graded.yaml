# The scale and the rule are those of WiC-ITA's source votes. The wording is model-written; have a native
# speaker check it.
format: 1
name: wic-graded
title: Word in Context, graded from 1 to 4
question: The meanings of the two marked words are…
question_translations:
  sk: Významy dvoch označených slov sú…
  it: I significati delle due parole evidenziate sono…
votes: 2
scale: ordinal
rule: graded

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
  - name: 1
    title: Unrelated
    explanation: the words only look alike
    side: 0
    translations:
      sk: {name: Nesúvisiace, explanation: "slová sa len podobajú"}
      it: {name: Non correlati, explanation: "le parole si somigliano soltanto"}
  - name: 2
    title: Distantly related
    explanation: two senses with a link between them
    side: 0
    translations:
      sk: {name: Vzdialene súvisiace, explanation: "dva významy, medzi ktorými je spojitosť"}
      it: {name: Poco correlati, explanation: "due accezioni con un legame"}
  - name: 3
    title: Closely related
    explanation: one sense, used a little differently
    side: 1
    translations:
      sk: {name: Blízko súvisiace, explanation: "jeden význam, použitý trochu inak"}
      it: {name: Molto correlati, explanation: "una sola accezione, usata un po’ diversamente"}
  - name: 4
    title: Identical
    explanation: exactly the same sense
    side: 1
    translations:
      sk: {name: Totožné, explanation: "presne ten istý význam"}
      it: {name: Identici, explanation: "esattamente la stessa accezione"}
  - name: 0
    title: Cannot decide
    explanation: a sentence is unclear or broken
    translations:
      sk: {name: Neviem rozhodnúť, explanation: veta je nejasná alebo chybná}
      it: {name: Non so decidere, explanation: una frase è oscura o difettosa}

outcomes:
  - name: 0
    title: Different meaning
    explanation: a dictionary would list two senses
    aliases: [different, "false", f, "no", diverso, differente]
    translations:
      sk: {name: Iný význam, explanation: slovník by uviedol dva významy}
      it: {name: Significato diverso, explanation: un dizionario darebbe due accezioni}
  - name: 1
    title: Same meaning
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
  score: score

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
      You will see one word marked in two sentences. Say how closely its two meanings are related.

      - Judge the marked word alone. Another ending, tense or topic does not change a meaning.
      - Choose **Cannot decide** only if you cannot tell what the word means in one of the sentences.
      - Work alone. Others label the same pairs, and an honest disagreement is useful.
    examples:
      - fields: {lemma: bat, sentence1: "A [[bat]] flew out of the cave.", sentence2: "He swung the [[bat]] and missed."}
        label: 1
        reason: The animal and the club have only their spelling in common.
      - fields: {lemma: mouth, sentence1: "Open your [[mouth]], please.", sentence2: "We camped at the [[mouth]] of the river."}
        label: 2
        reason: Two different things, but one is named after the other.
      - fields: {lemma: child, sentence1: "She loved horses as a [[child]].", sentence2: "Their youngest [[child]] is forty."}
        label: 3
        reason: A young person, and a son or daughter. The two are close and often coincide.
      - fields: {lemma: eat, sentence1: "We [[ate]] soup.", sentence2: "The boy is [[eating]] an apple."}
        label: 4
        reason: The same action in both.
      - fields: {lemma: bank, sentence1: "Page 4, [[bank]], see above.", sentence2: "The [[bank]] closes at five."}
        label: 0
        reason: The first sentence does not show which bank is meant.
