// Runs before anything is drawn, and is plain enough for any browser. The player is about to take the still
// picture's place, so that stays hidden unless this browser cannot run the player.
document.documentElement.setAttribute("data-scripts", "");
addEventListener("load", function () {
  var why = document.getElementById("lsviz-why-still");
  if (!why) return;
  why.textContent = "This is a still picture. To move it, open the whole file in a newer browser.";
  document.documentElement.removeAttribute("data-scripts");
});
