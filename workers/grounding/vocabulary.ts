import { contentRoots, rootOf } from "../../shared/reading/text/grammar.ts";
import type { Token } from "../../shared/reading/text/tokens.ts";

/** Words that a writer swaps for one another in retelling a source. A line's words count as its first. */
const SYNONYMS = `allow permit permitted welcome accept ok okay fine
  offer provide available serve feature include
  fee charge cost price rate pay paid surcharge
  free complimentary
  delete remove erase wipe clear
  permanently irreversibly undone irreversible
  choose select pick
  click tap press hit
  open go navigate head visit
  change update edit modify switch
  show appear display see view visible listed shown
  buy purchase bought order
  book reserve reservation
  send sent email mail
  arrive reach land come came deliver delivery
  need require must necessary
  start begin launch
  keep kept stay remain retain store
  child children kid
  pet dog cat animal
  car vehicle
  bike bicycle
  phone mobile telephone call
  wifi wi fi internet wireless
  outdoor outside patio
  takeout takeaway
  gym fitness
  luggage baggage bag
  parcel package shipment
  refund reimburse return
  invoice bill receipt
  problem issue error fault
  enter type input
  guest customer client user
  hotel property inn
  alcohol alcoholic
  maximum limit cap
  удалить стереть сотрёт стирает
  выбрать выберите выбирайте
  нажать нажмите кликните
  открыть откройте перейдите перейти зайдите зайти
  изменить поменять сменить смените менять
  стоит стоимость цена
  вернуть вернём вернули возврат возвращается
  деньги денег средства
  прийти придёт придут поступит поступят приходит зачисление зачисляет
  отправить пришлём прислать выслать направить
  видео ролик видеоролик
  раздел вкладка меню
  трансляция стрим эфир
  посылка отправление
  ввести введите указать укажите
  виден видно видны увидите отображается появится посмотреть`;

/** Words so common that a source's lack of one says little. */
const LIGHT = `able actually add additional again ago ahead along already always amount another anything anyway area around ask away back base based become before behind best better
  big bit bring brought call care case certain check clear come complete consider continue correct course cover current day definitely different directly done due during early easily easy either else end
  enough ensure entire especially even ever every everything exactly example far feel few find fine first follow found full further general generally give given go going good got great guide hand
  handle happen help helpful high hold however idea important include instead involve item itself keep kind know last later lead least leave left less like line little long look lot made main make
  many matter mean mention moment much must name need never new next note nothing number often once ones option part particular people per person place point possible process put question quick quite
  rather read ready real really reason refer regard remember result right run said say second see seem set several side similar simple since situation small something soon sort specific start state step
  straight sure take taken tell thing think though through time today together took top true try turn two type typically understand until upon use used useful usually various want way whether while whole
  within without work worth would yet yourself
  вообще всегда вместе делать сделать дело другой именно иметь каждый лучше место момент например нужен обычно один пока полностью получить поэтому просто работать раз сам сразу случай снова
  сейчас самый стать теперь точно хотеть через являться возможность данный следующий использовать находиться время помощь вопрос информация подробно новый первый больше должен достаточно`;

const words = (line: string): string[] => line.trim().replaceAll("ё", "е").split(/\s+/).map(rootOf);

const HEADS = new Map(
  SYNONYMS.split("\n").flatMap((line) => {
    const group = words(line);
    return group.map((root) => [root, group[0] as string] as const);
  }),
);

/** The roots of the content words, with synonyms made one. */
export const meaningsOf = (tokens: readonly Token[]): string[] =>
  contentRoots(tokens).map((root) => HEADS.get(root) ?? root);

const LIGHT_ROOTS = new Set(words(LIGHT));

export const isLight = (root: string): boolean => LIGHT_ROOTS.has(root);
